package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * The fast path: recognises the common URLs that {@link UrlParser} would leave as they are. When
 * unsure it says no.
 */
final class CanonicalCheck {
  private static final long HTTPS = Words.getLong("https://".getBytes(US_ASCII), 0);
  private static final long HTTP = Words.getLong("http://\0".getBytes(US_ASCII), 0);
  private static final long SEVEN_BYTES = -1L >>> 8;

  // KINDS has, for each byte, a bit for each part of a URL in which the byte needs a closer look.
  // The low three bits are the sets of Escapes, and NOT_HOST is for the host.
  private static final int NOT_HOST = 16;

  private static final byte[] KINDS = new byte[256];

  static {
    for (int c = 0; c < KINDS.length; c++) {
      int kinds = c == '\\' ? Escapes.PATH : 0;
      for (int set : new int[] {Escapes.PATH, Escapes.QUERY, Escapes.FRAGMENT}) {
        kinds |= c == '%' || Escapes.mustEscape(c, set) ? set : 0;
      }
      boolean host = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || "-._".indexOf(c) >= 0;
      KINDS[c] = (byte) (kinds | (host ? 0 : NOT_HOST));
    }
  }

  private CanonicalCheck() {}

  /**
   * If the text surely starts with a canonical scheme and host, notes their bounds and returns
   * true.
   */
  static boolean passesUpToPath(Slice text, Url url) {
    byte[] array = text.array;
    long start = text.length() < Long.BYTES ? 0 : Words.getLong(array, text.from);
    if (start != HTTPS && (start & SEVEN_BYTES) != HTTP) {
      return false;
    }
    url.hostStart = text.from + (start == HTTPS ? 8 : 7);
    url.schemeEnd = url.hostStart - 3;
    url.hostEnd = skipHost(array, url.hostStart, text.to);
    return url.hostEnd < text.to
        && array[url.hostEnd] == '/'
        && surelyDomain(array, url.hostStart, url.hostEnd);
  }

  /** If the text is surely canonical, describes it in {@code url} and returns true. */
  static boolean passes(Slice text, Url url) {
    if (!passesUpToPath(text, url)) {
      return false;
    }
    byte[] array = text.array;
    int to = text.to;
    int at = url.hostEnd;
    url.pathStart = at;
    url.pathEnd = at = skipPath(array, at, to);
    if (at < to && array[at] == '?') {
      at = skipTidy(array, at + 1, to, Escapes.QUERY);
    }
    url.queryEnd = at;
    if (at < to && array[at] == '#') {
      at = skipTidy(array, at + 1, to, Escapes.FRAGMENT);
    }
    url.text.set(text);
    return at == to;
  }

  /**
   * Whether a host is surely a domain and not an IPv4 address. Only a host whose last label is a
   * decimal or hexadecimal number can be an address, and such a label starts with a digit.
   */
  private static boolean surelyDomain(byte[] array, int from, int to) {
    if (array[to - 1] > 'f' && array[to - 1] != 'x') {
      return true;
    }
    int label = to;
    while (label > from && array[label - 1] != '.') {
      label--;
    }
    return label < to && array[label] > '9';
  }

  /**
   * Skips the canonical bytes of a path. Stops at a dot after a slash, which may begin a dot
   * segment.
   */
  private static int skipPath(byte[] array, int at, int to) {
    for (at = skipUsual(array, at + 1, to, true);
        at < to;
        at = skipUsual(array, at + 1, to, true)) {
      if (array[at] == '.'
          ? array[at - 1] == '/'
          : (KINDS[array[at] & 0xFF] & Escapes.PATH) != 0 && !Escapes.isTidy(array, at, to)) {
        break;
      }
    }
    return at;
  }

  /**
   * Goes past letters, digits and the commonest marks, eight bytes at a time. In a path it stops at
   * a dot after a slash. It may stop early, near the end of the array.
   */
  private static int skipUsual(byte[] array, int at, int to, boolean inPath) {
    for (; at < to && at + Long.BYTES <= array.length; at += Long.BYTES) {
      long word = Words.getLong(array, at);
      long stops =
          Words.others(
              Words.between(word | Words.repeat(0x20), 'a', 'z') | Words.between(word, '(', ';'));
      if (inPath) {
        stops |=
            Words.below(
                (word ^ Words.repeat('.')) | (Words.getLong(array, at - 1) ^ Words.repeat('/')), 1);
      } else {
        stops &= ~(Words.between(word, '=', '=') | Words.between(word, '&', '&'));
      }
      if (stops != 0) {
        return Math.min(to, at + Words.first(stops));
      }
    }
    return Math.min(to, at);
  }

  private static int skipTidy(byte[] array, int at, int to, int set) {
    at = skipUsual(array, at, to, false);
    while (at < to && ((KINDS[array[at] & 0xFF] & set) == 0 || Escapes.isTidy(array, at, to))) {
      at = skipUsual(array, at + 1, to, false);
    }
    return at;
  }

  private static int skipHost(byte[] array, int at, int to) {
    for (long stops = 0;
        stops == 0 && at + Long.BYTES <= to;
        at += stops == 0 ? Long.BYTES : Words.first(stops)) {
      long word = Words.getLong(array, at);
      stops =
          Words.others(
              Words.between(word, 'a', 'z')
                  | Words.between(word, '0', '9')
                  | Words.between(word, '-', '.'));
    }
    while (at < to && (KINDS[array[at] & 0xFF] & NOT_HOST) == 0) {
      at++;
    }
    return at;
  }
}
