package org.urlonce.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import org.urlonce.bytes.Bytes;

/** Names of parameters, in which {@code *} matches any text. */
final class NamePatterns {
  private static final int SLOTS = 1 << 10;

  private final byte[][] patterns;
  private final boolean anyCase;

  /** The patterns that a name may match, by a hash of its first two bytes. Most names have none. */
  private final byte[][][] bySlot;

  NamePatterns(Collection<String> names, boolean anyCase) {
    this.anyCase = anyCase;
    patterns = names.stream().map(NamePatterns::asInQuery).toArray(byte[][]::new);
    bySlot = new byte[names.isEmpty() ? 1 : SLOTS][][];
    Arrays.fill(bySlot, new byte[0][]);
    for (byte[] pattern : patterns) {
      boolean isOpen = pattern.length < 2 || pattern[0] == '*' || pattern[1] == '*';
      int first = isOpen ? 0 : slotOf(pattern, 0);
      for (int slot = first; slot < (isOpen ? SLOTS : first + 1); slot++) {
        bySlot[slot] = Arrays.copyOf(bySlot[slot], bySlot[slot].length + 1);
        bySlot[slot][bySlot[slot].length - 1] = pattern;
      }
    }
  }

  boolean isEmpty() {
    return patterns.length == 0;
  }

  boolean matches(byte[] name, int from, int to) {
    for (byte[] pattern : bySlot[to - from < 2 || isEmpty() ? 0 : slotOf(name, from)]) {
      if (matches(pattern, name, from, to)) {
        return true;
      }
    }
    return false;
  }

  /** The slot for a name's first two bytes, which is the same in either letter case. */
  private static int slotOf(byte[] name, int at) {
    return (name[at] & 31) << 5 | (name[at + 1] & 31);
  }

  /** Matches one pattern. On a mismatch, it is enough to let the last star take one more byte. */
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
