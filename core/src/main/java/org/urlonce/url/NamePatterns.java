package org.urlonce.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import org.urlonce.bytes.Bytes;

/** Names of parameters, in which {@code *} matches any text. */
final class NamePatterns {
  private final byte[][] patterns;
  private final boolean anyCase;

  /** The patterns that a name can match, by its first byte. Most names have none. */
  private final boolean[] mayStart = new boolean[256];

  NamePatterns(Collection<String> names, boolean anyCase) {
    this.anyCase = anyCase;
    patterns = names.stream().map(NamePatterns::asInQuery).toArray(byte[][]::new);
    for (byte[] pattern : patterns) {
      for (int c = 0; c < mayStart.length; c++) {
        mayStart[c] |= pattern.length > 0 && (pattern[0] == '*' || same(pattern[0], (byte) c));
      }
    }
  }

  boolean isEmpty() {
    return patterns.length == 0;
  }

  boolean matches(byte[] name, int from, int to) {
    if (from < to && !mayStart[name[from] & 0xFF]) {
      return false;
    }
    for (byte[] pattern : patterns) {
      if (matches(pattern, name, from, to)) {
        return true;
      }
    }
    return false;
  }

  /** On a mismatch, only the last star needs to take one more byte. */
  private boolean matches(byte[] pattern, byte[] name, int at, int to) {
    int next = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (at < to) {
      if (next < pattern.length && pattern[next] == '*') {
        afterStar = ++next;
        starEnd = at;
      } else if (next < pattern.length && same(pattern[next], name[at])) {
        next++;
        at++;
      } else if (afterStar >= 0) {
        next = afterStar;
        at = ++starEnd;
      } else {
        return false;
      }
    }
    while (next < pattern.length && pattern[next] == '*') {
      next++;
    }
    return next == pattern.length;
  }

  private boolean same(byte a, byte b) {
    return a == b || (anyCase && (a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
  }

  private static byte[] asInQuery(String name) {
    byte[] typed = name.getBytes(UTF_8);
    Bytes escaped = new Bytes();
    Escapes.add(typed, 0, typed.length, Escapes.QUERY, escaped);
    return escaped.toArray();
  }
}
