package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Set;
import org.urlonce.Ignore;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** The rules that edit a canonical path. Nothing is copied unless it changes. */
final class PathRules {
  private static final byte[] SESSION = ";jsessionid=".getBytes(US_ASCII);
  private static final byte[] DEFAULT_PAGE = "/default.aspx".getBytes(US_ASCII);
  private static final byte[][] INDEX_PAGES = {
    "/index.html".getBytes(US_ASCII),
    "/index.htm".getBytes(US_ASCII),
    "/index.php".getBytes(US_ASCII),
    DEFAULT_PAGE
  };
  private static final int SHORTEST_HEX_ID = 16;
  private static final int UUID_LENGTH = 36;

  // What a path must hold for a rule to be worth a closer look.
  private static final int CAPITAL = 2;
  private static final int HEX = 4;
  private static final int SLASH = HEX << 2;
  private static final int ID_START = 8;
  private static final byte[] KINDS = new byte[256];

  static {
    for (int c = 0; c < KINDS.length; c++) {
      KINDS[c] =
          (byte)
              ((c >= 'A' && c <= 'Z' ? CAPITAL : 0)
                  | (Escapes.hex(c) >= 0 ? HEX : 0)
                  | (c == '/' ? SLASH : 0));
    }
  }

  private final boolean dropSessions;
  private final boolean lowerCase;
  private final boolean blankIds;
  private final boolean dropIndex;
  private final boolean dropSlashes;
  private final Bytes withoutSessions = new Bytes();
  private final Bytes inLowerCase = new Bytes();
  private final Bytes withoutIds = new Bytes();

  PathRules(Set<Ignore> ignored) {
    dropSessions = ignored.contains(Ignore.SESSION);
    lowerCase = ignored.contains(Ignore.PATH_CASE);
    blankIds = ignored.contains(Ignore.IDS);
    dropIndex = ignored.contains(Ignore.INDEX);
    dropSlashes = ignored.contains(Ignore.TRAILING_SLASH);
  }

  /** Moves the slice to the edited path. */
  void apply(Slice path) {
    int kinds = lowerCase || blankIds ? kindsIn(path) : 0;
    if (dropSessions && path.find(';') < path.to) {
      dropSessions(path);
    }
    if (lowerCase && (kinds & CAPITAL) != 0) {
      lowerCase(path);
    }
    if (blankIds && (kinds & ID_START) != 0) {
      blankIds(path);
    }
    do {
      while (dropSlashes && path.length() > 1 && path.array[path.to - 1] == '/') {
        path.to--;
      }
    } while (dropIndex && dropIndex(path));
  }

  /**
   * The flags that apply to a path, found in one pass. An id may start wherever a hexadecimal digit
   * follows a slash.
   */
  private static int kindsIn(Slice path) {
    int all = 0;
    int starts = 0;
    for (int at = path.from, previous = 0; at < path.to; at++) {
      int kinds = KINDS[path.array[at] & 0xFF];
      all |= kinds;
      starts |= (previous >> 2) & kinds;
      previous = kinds;
    }
    return all | ((starts & HEX) != 0 ? ID_START : 0);
  }

  /** Removes each ;jsessionid= parameter, unless its segment would then be "." or "..". */
  private void dropSessions(Slice path) {
    byte[] text = path.array;
    withoutSessions.clear();
    boolean needed = false;
    for (int start = path.from, end; start < path.to; start = end) {
      end = Words.find(text, start + 1, path.to, '/', ';');
      if (text[start] == '/') {
        needed =
            end - start <= 3 && end > start + 1 && text[start + 1] == '.' && text[end - 1] == '.';
      }
      if (needed || !startsInAnyCase(text, start, end, SESSION)) {
        withoutSessions.add(text, start, end);
      }
    }
    boolean hadTwoSlashes = path.length() > 1 && text[path.from + 1] == '/';
    path.set(withoutSessions);
    // With two slashes in front, a path would read as a host.
    while (!hadTwoSlashes && path.length() > 1 && path.array[path.from + 1] == '/') {
      path.from++;
    }
  }

  /** Puts a path in lower case, except for the hexadecimal digits of its percent escapes. */
  private void lowerCase(Slice path) {
    boolean copied = false;
    for (int at = 0; at < path.length(); at++) {
      byte c = path.array[path.from + at];
      if (c == '%' && Escapes.valueAt(path.array, path.from + at, path.to) >= 0) {
        at += 2;
      } else if (c >= 'A' && c <= 'Z') {
        if (!copied) {
          path.set(inLowerCase.clear().add(path));
          copied = true;
        }
        path.array[at] = (byte) (c | 0x20);
      }
    }
  }

  /**
   * Replaces each id with 0. Since 0 is itself an id, the result cannot equal a segment that is not
   * an id.
   */
  private void blankIds(Slice path) {
    int copied = path.from;
    withoutIds.clear();
    for (int start = path.from + 1, end; start < path.to; start = end + 1) {
      end = Words.find(path.array, start, path.to, '/', '/');
      if (isId(path.array, start, end)) {
        withoutIds.add(path.array, copied, start).add('0');
        copied = end;
      }
    }
    if (copied > path.from) {
      path.set(withoutIds.add(path.array, copied, path.to));
    }
  }

  private static boolean isId(byte[] text, int from, int to) {
    boolean decimal = true;
    boolean uuid = to - from == UUID_LENGTH && text[from + 8] == '-';
    for (int at = from; at < to; at++) {
      int place = at - from;
      boolean dash = uuid && (place == 8 || place == 13 || place == 18 || place == 23);
      if (dash ? text[at] != '-' : Escapes.hex(text[at]) < 0) {
        return false;
      }
      decimal &= text[at] <= '9';
    }
    return to > from && (decimal || to - from >= SHORTEST_HEX_ID);
  }

  /**
   * Drops an index page's name from the end of a path. default.aspx matches in any letter case,
   * since the servers that have it ignore case.
   */
  private static boolean dropIndex(Slice path) {
    if (path.to - path.from < 5
        || (path.array[path.to - 4] != '.' && path.array[path.to - 5] != '.')) {
      return false;
    }
    for (byte[] page : INDEX_PAGES) {
      int start = path.to - page.length;
      if (start >= path.from
          && path.array[start] == '/'
          && (page.length == DEFAULT_PAGE.length
              ? startsInAnyCase(path.array, start, path.to, page)
              : Words.same(path.array, start, page, 0, page.length))) {
        path.to = start + 1;
        return true;
      }
    }
    return false;
  }

  private static boolean startsInAnyCase(byte[] text, int from, int to, byte[] lower) {
    int same = 0;
    while (same < lower.length
        && from + same < to
        && Character.toLowerCase(text[from + same]) == lower[same]) {
      same++;
    }
    return same == lower.length;
  }
}
