package org.urlonce.codec;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import org.urlonce.Compression;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/**
 * Writes one compressed file on all cores. Threads {@link #prepare} their pieces of text side by
 * side, and then {@link #write} them in order.
 *
 * <p>Some readers of gzip and zstd stop in silence after the first member, so a file in those
 * formats is written as a single member. A gzip piece is a run of deflate blocks that ends on a
 * whole byte, as pigz makes them. zstd's blocks depend on each other, so its own threads compress
 * them. Each xz or bzip2 piece is a member of its own.
 */
public final class Compressor implements Closeable {
  /** A larger window would find nothing more in a piece of output. */
  private static final int WINDOW_BITS = 19;

  private static final int WINDOW = 1 << WINDOW_BITS;

  /** Compared with zstd's default level of 3, this takes half the time for 1 to 4% more output. */
  private static final int ZSTD_LEVEL = 2;

  private static final byte[] GZIP_HEADER = {0x1F, (byte) 0x8B, 8, 0, 0, 0, 0, 0, 0, -1};
  private static final byte[] LAST_DEFLATE_BLOCK = {3, 0};

  private final Compression compression;
  private final ProxyOutputStream file;
  private final OutputStream out;
  private final CRC32 crc = new CRC32();
  private long length;

  /**
   * Starts writing to {@code file}, which the caller must close. Only zstd uses {@code threads};
   * with 0 it compresses on the calling thread.
   */
  public Compressor(Compression compression, OutputStream file, int threads) throws IOException {
    this.compression = compression;
    this.file = new ProxyOutputStream(file);
    this.out = compression == Compression.ZSTD ? zstd(this.file, threads) : this.file;
    if (compression == Compression.GZIP) {
      out.write(GZIP_HEADER);
    }
  }

  /** The memory that compressing a file takes for each thread. */
  public static int memory(Compression compression) {
    return switch (compression) {
      case NONE -> 0;
      case GZIP -> GzipPiece.MEMORY;
      case ZSTD, XZ, BZIP2 -> 8 << 20;
    };
  }

  /** The memory that an open compressor holds between writes, if it has no threads of its own. */
  public static int memoryBetweenWrites(Compression compression) {
    return compression == Compression.ZSTD ? 4 << 20 : 1 << 10;
  }

  /**
   * Compresses a piece of text, if the format lets that be done apart from the other pieces, and
   * appends the result to {@code room}. Returns the result, or else the text unchanged.
   */
  public static Slice prepare(Compression compression, Slice text, Bytes room) throws IOException {
    if (compression == Compression.NONE || compression == Compression.ZSTD || text.isEmpty()) {
      return text;
    }
    int start = room.length();
    compress(compression, text, room);
    return new Slice().set(room.array(), start, room.length());
  }

  /** Writes the next piece, given its text and what {@link #prepare} returned for that text. */
  public void write(Slice text, Slice prepared) throws IOException {
    if (compression == Compression.GZIP) {
      crc.update(text.array, text.from, text.length());
    }
    length += text.length();
    writeInSteps(prepared, out);
  }

  /** Writes the end of the file. */
  public void finish() throws IOException {
    Bytes end = new Bytes();
    if (compression == Compression.GZIP) {
      end.add(LAST_DEFLATE_BLOCK).addSortable(Long.reverseBytes(length << 32 | crc.getValue()));
    } else if (compression == Compression.ZSTD) {
      out.close();
    } else if (compression != Compression.NONE && length == 0) {
      compress(compression, new Slice(), end);
    }
    writeInSteps(new Slice().set(end), file);
  }

  /** Ends zstd's threads. A file that was not finished gets no end, and so does not look whole. */
  @Override
  public void close() throws IOException {
    file.setReference(OutputStream.nullOutputStream());
    out.close();
  }

  /**
   * Opens a zstd stream. Setting the window and job sizes bounds the memory of zstd's threads. The
   * zstd library in Spark 3.5 lacks these settings, but Spark's tasks use no such threads.
   */
  private static OutputStream zstd(OutputStream file, int threads) throws IOException {
    ZstdOutputStreamNoFinalizer zstd =
        new ZstdOutputStreamNoFinalizer(CloseShieldOutputStream.wrap(file), ZSTD_LEVEL)
            .setChecksum(true);
    return threads == 0
        ? zstd
        : zstd.setWindowLog(WINDOW_BITS).setWorkers(threads).setJobSize(2 * WINDOW);
  }

  private static void compress(Compression compression, Slice text, Bytes room) throws IOException {
    if (compression == Compression.GZIP) {
      GzipPiece.pack(text, room);
      return;
    }
    Heap.makeRoom(memory(compression));
    LZMA2Options options = new LZMA2Options();
    options.setDictSize(WINDOW);
    try (OutputStream member =
        compression == Compression.XZ
            ? new XZOutputStream(room.asStream(), options)
            : new BZip2CompressorOutputStream(room.asStream(), WINDOW / 100_000)) {
      writeInSteps(text, member);
    }
  }

  /** Writes in small steps, so that a huge record does not hold up a cancellation. */
  private static void writeInSteps(Slice bytes, OutputStream to) throws IOException {
    for (int at = bytes.from; at < bytes.to; at += WINDOW) {
      Workers.checkInterrupt();
      to.write(bytes.array, at, Math.min(WINDOW, bytes.to - at));
    }
  }
}
