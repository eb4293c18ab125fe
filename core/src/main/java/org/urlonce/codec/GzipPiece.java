package org.urlonce.codec;

import static java.util.Objects.requireNonNullElseGet;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/** Compresses text into deflate blocks that end on a whole byte, so that more blocks can follow. */
final class GzipPiece {
  /** The most text that is packed at once. */
  static final int BYTES = 512 << 10;

  /** The memory of one packer: its two buffers, its tables and libdeflate's own. */
  static final int MEMORY = 3 * BYTES;

  /** This level compresses nearly as well as gzip's default, and is three to five times as fast. */
  private static final int LEVEL = 2;

  /** Packers are reused, because only a full garbage collection frees their direct buffers. */
  private static final Deque<GzipPiece> IDLE = new ConcurrentLinkedDeque<>();

  /** Set once libdeflate has failed to load. */
  static volatile boolean lacksLibrary;

  private final LibdeflateCompressor library = new LibdeflateCompressor(LEVEL);

  // Direct buffers: given arrays, libdeflate would block the garbage collector, and with it all
  // other threads.
  private final ByteBuffer text = ByteBuffer.allocateDirect(BYTES);
  private final ByteBuffer packed = ByteBuffer.allocateDirect(library.deflateCompressBound(BYTES));

  private final DeflateEnd end = new DeflateEnd();

  private GzipPiece() {}

  /** Compresses a text, and appends its blocks to {@code out}. */
  static void pack(Slice text, Bytes out) throws IOException {
    GzipPiece packer = take();
    for (int at = text.from; at < text.to; at += BYTES) {
      Workers.checkInterrupt();
      int length = Math.min(BYTES, text.to - at);
      if (packer != null) {
        packer.pack(text.array, at, length, out);
      } else {
        packSlowly(text.array, at, length, out);
      }
    }
    if (packer != null) {
      IDLE.push(packer);
    }
  }

  /** An idle or new packer, or null on a system that libdeflate is not built for. */
  private static @Nullable GzipPiece take() {
    try {
      return lacksLibrary ? null : requireNonNullElseGet(IDLE.poll(), GzipPiece::new);
    } catch (LinkageError e) {
      lacksLibrary = true;
      return null;
    }
  }

  private void pack(byte[] array, int from, int length, Bytes out) {
    int size =
        library.deflateCompress(text.clear().put(array, from, length).flip(), packed.clear());
    int start = out.length();
    out.ensure(size);
    packed.get(0, out.array(), start, size);
    out.setLength(start + size);
    end.reopen(out, start);
  }

  static void packSlowly(byte[] array, int from, int length, Bytes out) throws IOException {
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, /* nowrap= */ true);
    try {
      OutputStream blocks =
          new DeflaterOutputStream(out.asStream(), deflater, 16 << 10, /* syncFlush= */ true);
      blocks.write(array, from, length);
      blocks.flush();
    } finally {
      deflater.end();
    }
  }
}
