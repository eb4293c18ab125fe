package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.apache.commons.io.IOUtils;
import org.urlonce.Compression;

/**
 * The content of an input: unpacked, without its byte-order mark, and in UTF-8 if it was UTF-16.
 *
 * @param stream the content
 * @param compression how it was packed
 * @param marked whether it began with a byte-order mark
 * @param verbatim whether its bytes are those of the file, so that a position is quick to reach
 */
public record Text(InputStream stream, Compression compression, boolean marked, boolean verbatim) {

  /**
   * Opens the text in a stream, which it takes over.
   *
   * @param windowLimit the most memory that an archive may ask for
   */
  public static Text open(InputStream raw, long windowLimit) throws IOException {
    PushbackInputStream stream = new PushbackInputStream(raw, Signature.LONGEST);
    try {
      Signature signature = Signature.peek(stream);
      Compression compression = signature.compression();
      if (compression != Compression.NONE) {
        InputStream unpacked = Decompressor.open(compression, stream, windowLimit);
        stream = new PushbackInputStream(unpacked, Signature.LONGEST);
        signature = Signature.peek(stream);
      }
      refuseIfNoText(signature);
      if (signature == Signature.UTF_16) {
        return new Text(new Utf16Stream(stream), compression, true, false);
      } else if (signature == Signature.UTF_8) {
        stream.readNBytes(3);
      }
      return new Text(
          stream, compression, signature == Signature.UTF_8, compression == Compression.NONE);
    } catch (IOException e) {
      IOUtils.closeQuietly(stream);
      throw e;
    }
  }

  /** How a file that starts with these bytes is packed. Refuses one that cannot hold text. */
  public static Compression compressionOf(InputStream head) throws IOException {
    Signature signature = Signature.peek(new PushbackInputStream(head, Signature.LONGEST));
    if (signature.compression() == Compression.NONE) {
      refuseIfNoText(signature);
    }
    return signature.compression();
  }

  private static void refuseIfNoText(Signature signature) throws IOException {
    switch (signature) {
      case ZIP ->
          throw new IOException(
              "this is a zip archive, as an xlsx workbook is; unzip it, or save the sheet as CSV");
      case PARQUET ->
          throw new IOException("this is a Parquet file; export it as CSV or JSON Lines");
      case UTF_32 -> throw new IOException("this is UTF-32 text; save it as UTF-8");
      case GZIP, ZSTD, XZ, BZIP2 ->
          throw new IOException("this is an archive inside an archive; unpack the outer one");
      default -> {}
    }
  }
}
