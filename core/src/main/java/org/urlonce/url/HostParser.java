package org.urlonce.url;

import java.util.BitSet;
import org.urlonce.bytes.Bytes;

/** The URL Standard's host parser. */
final class HostParser {
  private static final BitSet FORBIDDEN =
      "#%/:<>?@[\\]^|".chars().collect(BitSet::new, BitSet::set, BitSet::or);

  private final Bytes domain = new Bytes();

  /** Adds the canonical form of a host, or returns false. */
  boolean parse(byte[] text, int from, int to, Bytes out) {
    if (from < to && text[from] == '[') {
      return text[to - 1] == ']' && Ipv6.parse(text, from + 1, to - 1, out);
    }
    if (!decode(text, from, to) && !UnicodeHosts.toAscii(domain)) {
      return false;
    }
    byte[] ascii = domain.array();
    for (int at = 0; at < domain.length(); at++) {
      if (ascii[at] <= ' ' || ascii[at] == 0x7F || FORBIDDEN.get(ascii[at])) {
        return false;
      }
      ascii[at] = (byte) (ascii[at] >= 'A' && ascii[at] <= 'Z' ? ascii[at] | 0x20 : ascii[at]);
    }
    if (Ipv4.endsInNumber(ascii, domain.length())) {
      return Ipv4.parse(ascii, domain.length(), out);
    }
    out.add(domain);
    return domain.length() > 0;
  }

  /** Undoes the escapes, and says whether the result is ASCII. */
  private boolean decode(byte[] text, int from, int to) {
    domain.clear().ensure(to - from);
    int all = 0;
    for (int at = from; at < to; at++) {
      int c = Escapes.valueAt(text, at, to);
      if (c >= 0) {
        at += 2;
      } else {
        c = text[at] & 0xFF;
      }
      domain.add(c);
      all |= c;
    }
    return all < 0x80;
  }
}
