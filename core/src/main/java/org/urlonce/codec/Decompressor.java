package org.urlonce.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.tukaani.xz.ArrayCache;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;
import org.urlonce.Compression;
import org.urlonce.Resources;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Reads all members of an archive within a memory limit, and says what is wrong with a bad one. */
public final class Decompressor extends BulkInputStream {
  /** Enough for gzip and bzip2, and for the default levels of zstd (up to 19) and xz. */
  private static final long LEAST_WINDOW = 10 << 20;

  private static final long LEAST_MEMORY = Resources.LEAST_PROCESS_MEMORY.bytes();
  private static final int MEMORY_PER_WINDOW = 6;
  private static final int BUFFER = 64 << 10;

  private final Compression compression;
  private final Tail packed;
  private final InputStream unpacked;

  Decompressor(Compression compression, InputStream raw, long windowLimit) throws IOException {
    this.compression = compression;
    this.packed = new Tail(new BufferedInputStream(raw, BUFFER));
    try {
      unpacked =
          switch (compression) {
            case NONE -> packed;
            case GZIP -> {
              byte[] buffer = new byte[GzipMember.BUFFER];
              yield new Members(
                  new PushbackInputStream(packed, buffer.length),
                  file -> new GzipMember(file, buffer));
            }
            case BZIP2 ->
                new Members(
                    new PushbackInputStream(packed),
                    file -> new BZip2CompressorInputStream(CloseShieldInputStream.wrap(file)));
            case XZ -> new XZInputStream(packed, (int) (windowLimit >> 10), new CountedArrays());
            case ZSTD ->
                new ZstdInputStreamNoFinalizer(packed)
                    .setLongMax(Math.min(31, 63 - Long.numberOfLeadingZeros(windowLimit)));
          };
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** The most that an archive may ask for, out of so much memory in all. */
  public static long windowLimit(Size memory) {
    return Math.max(LEAST_WINDOW, (memory.bytes() - LEAST_MEMORY) / MEMORY_PER_WINDOW);
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      return unpacked.read(into, from, count);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void close() throws IOException {
    unpacked.close();
  }

  private IOException explain(IOException cause) {
    if (cause instanceof UrlOnceException || cause instanceof InterruptedIOException) {
      return cause;
    }
    long window =
        switch (compression) {
          case XZ -> cause instanceof MemoryLimitException e ? 1024L * e.getMemoryNeeded() : 0;
          case ZSTD ->
              cause instanceof ZstdIOException e
                      && e.getErrorCode() == Zstd.errFrameParameterWindowTooLarge()
                  ? packed.zstdWindow()
                  : 0;
          default -> 0;
        };
    if (window > 0) {
      Size memory = Size.mebibytes(((LEAST_MEMORY + window * MEMORY_PER_WINDOW) >> 20) + 1);
      return new WindowException(
          "this "
              + compression
              + " archive has a window of "
              + (window >> 20)
              + "M, which needs --memory "
              + memory,
          cause);
    }
    String detail =
        cause instanceof EOFException || cause.getMessage() == null
            ? ""
            : " (" + cause.getMessage() + ")";
    return new IOException(
        "this " + compression + " archive is cut short or damaged" + detail, cause);
  }

  /** An archive that needs more memory than it was given. */
  public static final class WindowException extends IOException {
    private static final long serialVersionUID = 1;

    private WindowException(String message, IOException cause) {
      super(message, cause);
    }
  }

  /** Allocates xz's dictionaries where they are counted. */
  private static final class CountedArrays extends ArrayCache {
    @Override
    public byte[] getByteArray(int size, boolean zeroed) {
      return Heap.bytes(size);
    }
  }

  /** Remembers its last large read, since zstd refuses a window without saying how large it is. */
  private static final class Tail extends FilterInputStream {
    private static final int ZSTD_MAGIC = 0xFD2FB528;
    private static final int LONGEST_HEADER = 18;

    private final Slice last = new Slice();

    Tail(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
      int read = in.read(into, from, count);
      last.set(into, from, from + Math.max(0, read));
      return read;
    }

    /** The largest window that a frame header in the last read asks for (RFC 8878, 3.1.1.1). */
    long zstdWindow() {
      long largest = 0;
      for (int at = last.from; at + 6 <= last.to; at++) {
        if (Words.getInt(last.array, at) == ZSTD_MAGIC) {
          byte[] header = Arrays.copyOfRange(last.array, at, at + LONGEST_HEADER);
          boolean singleSegment = (header[4] & 0x20) != 0;
          long base = 1024L << ((header[5] & 0xFF) >> 3);
          long size =
              singleSegment ? Zstd.getFrameContentSize(header) : base + base / 8 * (header[5] & 7);
          largest = Math.max(largest, size);
        }
      }
      // The decoder's limit is a power of two. If the header lay across two reads, name the
      // largest.
      return largest == 0 ? 1L << 31 : Long.highestOneBit(2 * largest - 1);
    }
  }
}
