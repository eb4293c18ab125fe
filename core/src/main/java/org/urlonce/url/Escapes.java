package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.urlonce.bytes.Bytes;

/** Percent-encoding: the standard's sets, and the tidying of RFC 3986, section 6.2.2. */
final class Escapes {
  static final int FRAGMENT = 1;
  static final int QUERY = 2;
  static final int PATH = 4;
  static final int USERINFO = 8;

  private static final byte[] HEX = "0123456789ABCDEF".getBytes(US_ASCII);
  private static final byte[] SETS = new byte[256];

  static {
    for (int c = 0; c < SETS.length; c++) {
      SETS[c] = (byte) (c <= ' ' || c >= 0x7F ? FRAGMENT | QUERY | PATH | USERINFO : 0);
    }
    include(FRAGMENT, "\"<>`");
    include(QUERY, "\"#<>'");
    include(PATH | USERINFO, "\"#<>?^`{}");
    include(USERINFO, "/:;=@[\\]|");
  }

  private Escapes() {}

  static boolean mustEscape(int c, int set) {
    return (SETS[c] & set) != 0;
  }

  /** Adds part of a URL with the set's bytes escaped, and with its escapes in one spelling. */
  static void add(byte[] text, int from, int to, int set, Bytes out) {
    for (int at = from; at < to; at++) {
      int c = text[at] & 0xFF;
      int escaped = valueAt(text, at, to);
      if (escaped >= 0) {
        at += 2;
        boolean hexFollows = at + 1 < to && hex(text[at + 1]) >= 0;
        if (isUnreserved(escaped) && !wouldFormEscape(out, escaped, hexFollows)) {
          out.add(escaped);
        } else {
          addEscaped(escaped, out);
        }
      } else if (mustEscape(c, set)) {
        addEscaped(c, out);
      } else {
        out.add(c);
      }
    }
  }

  /** Whether an escape starts here that {@link #add} would leave as it is. */
  static boolean isTidy(byte[] text, int at, int to) {
    int value = valueAt(text, at, to);
    return value >= 0 && !isUnreserved(value) && text[at + 1] <= 'F' && text[at + 2] <= 'F';
  }

  /** The byte that an escape here stands for, or -1 if there is none. */
  static int valueAt(byte[] text, int at, int to) {
    if (text[at] != '%' || at + 2 >= to) {
      return -1;
    }
    int high = hex(text[at + 1]);
    int low = hex(text[at + 2]);
    return (high | low) < 0 ? -1 : high << 4 | low;
  }

  /** The value of a hexadecimal digit, or -1. */
  static int hex(int c) {
    return c >= 0 && c < 0x80 ? Character.digit(c, 16) : -1;
  }

  /** After a stray percent sign, decoding {@code %31} in {@code %4%31} would make {@code %41}. */
  private static boolean wouldFormEscape(Bytes out, int decoded, boolean hexFollows) {
    int last = out.length() >= 1 ? out.array()[out.length() - 1] : 0;
    int beforeLast = out.length() >= 2 ? out.array()[out.length() - 2] : 0;
    return hex(decoded) >= 0
        && ((last == '%' && hexFollows) || (beforeLast == '%' && hex(last) >= 0));
  }

  private static boolean isUnreserved(int c) {
    return (c < 0x80 && Character.isLetterOrDigit(c))
        || c == '-'
        || c == '.'
        || c == '_'
        || c == '~';
  }

  private static void addEscaped(int c, Bytes out) {
    out.add('%').add(HEX[c >> 4]).add(HEX[c & 0xF]);
  }

  private static void include(int sets, String characters) {
    characters.chars().forEach(c -> SETS[c] |= (byte) sets);
  }
}
