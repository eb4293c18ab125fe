package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.urlonce.bytes.Slice;

/** What the characters beyond ASCII mean for where a URL ends. */
final class Characters {
  /** Quotes, brackets and punctuation beyond ASCII that no URL in a text runs across. */
  private static final String ENDS =
      "\u00AB\u00BB\u201C\u201D\u201E\u3001\u3002\u300A\u300B\u300C\u300D\u3010\u3011\uFF01\uFF08\uFF09\uFF0C\uFF1B\uFF1F";

  /** Punctuation beyond ASCII that may occur inside a URL, but not at its end. */
  private static final String INNER = "\u2018\u2019\u2026";

  private Characters() {}

  /** Takes any Unicode white space off the ends of a text. */
  static Slice trim(Slice text) {
    while (!text.isEmpty() && isSpace(characterAt(text, text.from))) {
      text.from += lengthAt(text, text.from);
    }
    for (int last = text.to - 1; last >= text.from; last--) {
      if ((text.array[last] & 0xC0) != 0x80) {
        if (last + lengthAt(text, last) != text.to || !isSpace(characterAt(text, last))) {
          break;
        }
        text.to = last;
      }
    }
    return text;
  }

  /**
   * The text with one ASCII character for each byte, so that offsets stay the same. Any other
   * character is replaced by ASCII that the link library treats in the way we want.
   */
  static String asAscii(Slice text) {
    byte[] view = text.toArray();
    for (int at = 0, length; at < view.length; at += length) {
      length = lengthAt(text, text.from + at);
      if (view[at] < 0) {
        char c = characterAt(text, text.from + at);
        Arrays.fill(
            view,
            at,
            at + length,
            (byte) (isSpace(c) || ENDS.indexOf(c) >= 0 ? ' ' : INNER.indexOf(c) >= 0 ? '.' : '_'));
      }
    }
    return new String(view, ISO_8859_1);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\u200B' || c == '\uFEFF';
  }

  /** The length in bytes of the UTF-8 character at {@code at}. */
  private static int lengthAt(Slice text, int at) {
    int end = at + 1;
    while (text.array[at] < 0
        && end < Math.min(text.to, at + 4)
        && (text.array[end] & 0xC0) == 0x80) {
      end++;
    }
    return end - at;
  }

  private static char characterAt(Slice text, int at) {
    return text.array[at] >= 0
        ? (char) text.array[at]
        : new String(text.array, at, lengthAt(text, at), UTF_8).charAt(0);
  }
}
