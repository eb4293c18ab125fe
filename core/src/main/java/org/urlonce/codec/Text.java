package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Serializable;
import org.apache.commons.io.IOUtils;
import org.urlonce.Compression;

/**
 * The content of an input: decompressed, without its byte-order mark, and in UTF-8 if it was
 * UTF-16.
 *
 * @param stream the content
 * @param encoding how the file holds it
 */
public record Text(InputStream stream, Encoding encoding) {
  /**
   * How a file holds its text.
   *
   * @param compression how it is compressed
   * @param marked whether the text begins with a byte-order mark
   * @param verbatim whether the text's bytes are those of the file, after any mark
   * @param isUsual whether the compression's own tool unpacks it with no option
   */
  public record Encoding(Compression compression, boolean marked, boolean verbatim, boolean isUsual)
      implements Serializable {
    public static final Encoding PLAIN = new Encoding(Compression.NONE, false, true, true);

    /** The offset in the file at which the text starts, if the text is verbatim. */
    public int start() {
      return marked ? UTF_8_MARK_BYTES : 0;
    }
  }

  private static final int UTF_8_MARK_BYTES = 3;

  /**
   * Opens the text in {@code raw}, and takes over the duty to close that stream.
   *
   * @param windowLimit the most memory that a decoder may ask for
   * @param threads how many threads may unpack ahead; with 0, no byte is read before it is needed
   */
  public static Text open(InputStream raw, long windowLimit, int threads) throws IOException {
    PushbackInputStream stream = new PushbackInputStream(raw, Signature.LONGEST);
    try {
      Signature signature = Signature.peek(stream);
      Compression compression = signature.compression();
      boolean isUsual = true;
      if (compression != Compression.NONE) {
        Decompressor unpacked = new Decompressor(compression, stream, windowLimit, threads);
        stream = new PushbackInputStream(unpacked, Signature.LONGEST);
        signature = Signature.peek(stream);
        isUsual = !unpacked.needsOptions();
      }
      if (signature == Signature.UTF_16) {
        return new Text(new Utf16Stream(stream), new Encoding(compression, true, false, isUsual));
      }
      boolean marked = signature == Signature.UTF_8;
      stream.readNBytes(marked ? UTF_8_MARK_BYTES : 0);
      return new Text(
          stream, new Encoding(compression, marked, compression == Compression.NONE, isUsual));
    } catch (IOException e) {
      IOUtils.closeQuietly(stream);
      throw e;
    }
  }
}
