package org.urlonce.codec;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import org.urlonce.Compression;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/**
 * Compresses a piece of output as a member of its own. All four formats let members follow each
 * other in one file, so every thread can compress the pieces that it made.
 */
public final class Compressor {
  /** A larger window would find nothing more in a piece of output. */
  private static final int WINDOW = 512 << 10;

  private Compressor() {}

  /** The memory that one thread needs while it packs. */
  public static int memory(Compression compression) {
    return switch (compression) {
      case NONE -> 0;
      case GZIP -> 1 << 20;
      case ZSTD -> 4 << 20;
      case XZ, BZIP2 -> 8 << 20;
    };
  }

  /** Adds one member that holds {@code text} to {@code packed}. */
  public static void pack(Compression compression, Slice text, Bytes packed) throws IOException {
    Heap.makeRoom(memory(compression));
    try (OutputStream member = open(compression, packed.asStream())) {
      for (int at = text.from; at < text.to; at += WINDOW / 8) {
        Workers.checkInterrupt();
        member.write(text.array, at, Math.min(WINDOW / 8, text.to - at));
      }
    }
  }

  private static OutputStream open(Compression compression, OutputStream to) throws IOException {
    return switch (compression) {
      case NONE -> to;
      case GZIP -> new GZIPOutputStream(to, 16 << 10);
      case ZSTD -> new ZstdOutputStreamNoFinalizer(to).setChecksum(true);
      case BZIP2 -> new BZip2CompressorOutputStream(to, WINDOW / 100_000);
      case XZ -> {
        LZMA2Options options = new LZMA2Options();
        options.setDictSize(WINDOW);
        yield new XZOutputStream(to, options);
      }
    };
  }
}
