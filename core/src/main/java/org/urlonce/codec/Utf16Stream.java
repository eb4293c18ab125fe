package org.urlonce.codec;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.urlonce.bytes.BulkInputStream;

/**
 * Converts UTF-16 with a byte-order mark to UTF-8. Unlike the streams that libraries offer, it
 * returns the bytes that it has when a pipe pauses.
 */
final class Utf16Stream extends BulkInputStream {
  private final InputStreamReader text;
  private final char[] characters = new char[8192];
  private ByteBuffer encoded = ByteBuffer.allocate(0);

  Utf16Stream(InputStream marked) {
    // A decoder reports malformed text. A plain charset would turn all such text into U+FFFD.
    text = new InputStreamReader(marked, UTF_16.newDecoder());
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    if (!encoded.hasRemaining()) {
      try {
        int length = text.read(characters);
        if (length < 0) {
          return -1;
        }
        encoded = ByteBuffer.wrap(new String(characters, 0, length).getBytes(UTF_8));
      } catch (CharacterCodingException e) {
        throw new IOException("it starts as UTF-16, but is cut short or damaged", e);
      }
    }
    count = Math.min(count, encoded.remaining());
    encoded.get(into, from, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
