package org.urlonce.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.urlonce.Compression;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.codec.WholeMembers;
import org.xerial.snappy.Snappy;

/** Packs and unpacks pages. */
final class Codecs {
  private static final int ZSTD_LEVEL = 3;
  private static final int BROTLI_QUALITY = 4;

  private Codecs() {}

  static int checksum(Slice page) {
    CRC32 crc = new CRC32();
    crc.update(page.array, page.from, page.length());
    return (int) crc.getValue();
  }

  /** Unpacks a page into a slice. Fails unless the page fills the slice exactly. */
  static void unpack(CompressionCodec codec, Slice page, Slice into) throws IOException {
    long length =
        into.isEmpty()
            ? 0
            : switch (codec) {
              // The library does not check that the unpacked page fits into the slice.
              case SNAPPY ->
                  Snappy.uncompressedLength(page.array, page.from, page.length()) != into.length()
                      ? -1
                      : Snappy.uncompress(
                          page.array, page.from, page.length(), into.array, into.from);
              case LZ4_RAW -> unpackBlock(new Lz4Decompressor(), page, into);
              case LZ4 ->
                  hasHadoopFrames(page, into.length())
                      ? unpackStream(codec, page, into)
                      : unpackBlock(new Lz4Decompressor(), page, into);
              case ZSTD ->
                  Zstd.decompressByteArray(
                      into.array, into.from, into.length(), page.array, page.from, page.length());
              case GZIP -> unpackGzip(page, into);
              default -> unpackStream(codec, page, into);
            };
    if (length != into.length()) {
      throw new IOException("a page is not as long as it says");
    }
  }

  /** Room that is enough for any codec to pack a page in. */
  static int mostPacked(int length) {
    return Math.toIntExact(length + length / 6L + 128);
  }

  /** Packs a page into an empty buffer. */
  static void pack(CompressionCodec codec, Slice page, Bytes out) throws IOException {
    out.ensure(mostPacked(page.length()));
    switch (codec) {
      case UNCOMPRESSED -> out.add(page);
      case SNAPPY ->
          out.setLength(Snappy.compress(page.array, page.from, page.length(), out.array(), 0));
      case LZ4_RAW -> packBlock(new Lz4Compressor(), page, out);
      case GZIP -> {
        try (Compressor member = new Compressor(Compression.GZIP, out.asStream(), 0)) {
          member.write(page, Compressor.prepare(Compression.GZIP, page, new Bytes()));
          member.finish();
        }
      }
      case ZSTD ->
          out.setLength(
              (int)
                  Zstd.compressByteArray(
                      out.array(),
                      0,
                      out.array().length,
                      page.array,
                      page.from,
                      page.length(),
                      ZSTD_LEVEL));
      default -> {
        try (OutputStream packer = packer(codec, out.asStream())) {
          packer.write(page.array, page.from, page.length());
        }
      }
    }
  }

  /**
   * Whether an LZ4 page has Hadoop's framing, which puts the unpacked and the packed length before
   * a block, highest byte first. Old releases of Arrow wrote bare blocks. Those start with a count
   * of literal bytes, which gives too large a number when it is read as such a length.
   */
  private static boolean hasHadoopFrames(Slice page, int unpacked) {
    ByteBuffer start = ByteBuffer.wrap(page.array, page.from, page.length());
    return page.length() >= Long.BYTES
        && Integer.compareUnsigned(start.getInt(), unpacked) <= 0
        && Integer.compareUnsigned(start.getInt(), start.remaining()) <= 0;
  }

  private static int unpackGzip(Slice page, Slice into) throws IOException {
    Slice left = new Slice().set(page);
    Slice room = new Slice().set(into);
    WholeMembers.unpack(left, room);
    return left.isEmpty() ? room.from - into.from : unpackStream(CompressionCodec.GZIP, page, into);
  }

  private static int unpackBlock(io.airlift.compress.Decompressor codec, Slice page, Slice into) {
    return codec.decompress(
        page.array, page.from, page.length(), into.array, into.from, into.length());
  }

  private static void packBlock(io.airlift.compress.Compressor codec, Slice page, Bytes out) {
    out.setLength(
        codec.compress(page.array, page.from, page.length(), out.array(), 0, out.array().length));
  }

  private static int unpackStream(CompressionCodec codec, Slice page, Slice into)
      throws IOException {
    InputStream packed = new ByteArrayInputStream(page.array, page.from, page.length());
    try (InputStream unpacked =
        switch (codec) {
          case GZIP -> new GZIPInputStream(packed, 64 << 10);
          case LZ4 -> new Lz4HadoopStreams().createInputStream(packed);
          case LZO -> new LzoHadoopStreams().createInputStream(packed);
          case BROTLI -> Brotli.unpacker(packed);
          default -> packed;
        }) {
      // Reading to the end checks the codec's own checksum.
      return unpacked.readNBytes(into.array, into.from, into.length())
          + (unpacked.read() < 0 ? 0 : 1);
    }
  }

  private static OutputStream packer(CompressionCodec codec, OutputStream out) throws IOException {
    return switch (codec) {
      case LZ4 -> new Lz4HadoopStreams().createOutputStream(out);
      case LZO -> new LzoHadoopStreams().createOutputStream(out);
      default -> Brotli.packer(out);
    };
  }

  /** A class of its own, so that the native library is loaded only for a file that needs it. */
  private static final class Brotli {
    static InputStream unpacker(InputStream packed) throws IOException {
      if (!Brotli4jLoader.isAvailable()) {
        throw new IOException("this system has no library for its codec, brotli");
      }
      return new BrotliInputStream(packed);
    }

    static OutputStream packer(OutputStream out) throws IOException {
      return new BrotliOutputStream(
          out, new Encoder.Parameters().setQuality(BROTLI_QUALITY).setWindow(20));
    }
  }
}
