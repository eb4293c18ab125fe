package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * Carries bytes through libraries that take characters. A byte beyond ASCII travels as a private
 * character, so that it comes back as it was in any encoding, and an entity comes back as UTF-8.
 */
final class ByteText {
  private static final char PRIVATE = '\uF700';

  private ByteText() {}

  /** A character that stands for a byte, and means nothing to any parser. */
  static char hide(byte c) {
    return (char) (PRIVATE + (c & 0xFF));
  }

  static char charOf(byte c) {
    return c < 0 ? hide(c) : (char) c;
  }

  /** One character for each byte. */
  static String of(Slice bytes) {
    char[] text = new char[bytes.length()];
    for (int at = 0; at < text.length; at++) {
      text[at] = charOf(bytes.array[bytes.from + at]);
    }
    return new String(text);
  }

  static Slice bytesOf(String text) {
    Bytes bytes = new Bytes();
    bytes.ensure(text.length());
    for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
      c = text.codePointAt(at);
      if (c < 0x80 || (c & ~0xFF) == PRIVATE) {
        bytes.add(c);
      } else {
        bytes.add(Character.toString(c).getBytes(UTF_8));
      }
    }
    return new Slice().set(bytes);
  }
}
