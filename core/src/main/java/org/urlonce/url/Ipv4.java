package org.urlonce.url;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** IPv4 addresses in all the forms that browsers take: {@code 0x7F.1} is {@code 127.0.0.1}. */
final class Ipv4 {
  private static final long TOO_LARGE = 1L << 32;

  private Ipv4() {}

  /** Whether a lower-case domain must be an address, or nothing. */
  static boolean endsInNumber(byte[] host, int length) {
    int end = withoutLastDot(host, length);
    int start = end;
    boolean digits = true;
    for (; start > 0 && host[start - 1] != '.'; start--) {
      digits &= host[start - 1] >= '0' && host[start - 1] <= '9';
    }
    return start < end && (digits || number(host, start, end) >= 0);
  }

  /** Adds the address in dotted decimal, or returns false. */
  static boolean parse(byte[] host, int length, Bytes out) {
    Slice rest = new Slice().set(host, 0, withoutLastDot(host, length));
    long address = 0;
    for (int bitsLeft = 32; bitsLeft > 0; bitsLeft -= 8) {
      int end = rest.find('.');
      long part = number(host, rest.from, end);
      boolean last = end == rest.to;
      if (part < 0 || part >= 1L << (last ? bitsLeft : 8)) {
        return false;
      }
      if (last) {
        serialise(address | part, out);
        return true;
      }
      address |= part << (bitsLeft - 8);
      rest.from = end + 1;
    }
    return false;
  }

  private static void serialise(long address, Bytes out) {
    for (int shift = 24; shift > 0; shift -= 8) {
      out.addDecimal(address >> shift & 0xFF).add('.');
    }
    out.addDecimal(address & 0xFF);
  }

  /** A decimal, octal or hexadecimal number, capped at {@link #TOO_LARGE}, or -1. */
  private static long number(byte[] host, int from, int to) {
    if (from == to) {
      return -1;
    }
    int radix = 10;
    if (host[from] == '0' && to - from > 1) {
      radix = host[from + 1] == 'x' ? 16 : 8;
      from += radix == 16 ? 2 : 1;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      int digit = Character.digit(host[at], radix);
      if (digit < 0) {
        return -1;
      }
      value = Math.min(value * radix + digit, TOO_LARGE);
    }
    return value;
  }

  private static int withoutLastDot(byte[] host, int length) {
    return length > 0 && host[length - 1] == '.' ? length - 1 : length;
  }
}
