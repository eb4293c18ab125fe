package org.urlonce.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * Exact decimal numbers, each stored as two longs ("words") in an array. Sums are kept and passed
 * on in this form.
 *
 * <pre>
 * number = the whole part rounded down, the rest in units of 10^-18
 * </pre>
 *
 * A rest of -1 marks a sum that has grown too large.
 */
public final class Decimals {
  public static final int WORDS = 2;

  private static final int DIGITS = 18;
  private static final long ONE = 1_000_000_000_000_000_000L;
  private static final long TOO_LARGE = -1;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,99}+(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");

  private Decimals() {}

  /**
   * Reads a number of up to 18 digits before its point, rounded to 18 after it, or returns false.
   */
  public static boolean parse(Slice text, long[] into, int at) {
    long digits = 0;
    int point = text.to;
    boolean isShort = text.length() <= DIGITS;
    for (int i = text.from; isShort && i < text.to; i++) {
      int digit = text.array[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text.array[i] == '.' && point == text.to && i > text.from) {
        into[at] = digits;
        digits = 0;
        point = i;
      } else {
        isShort = false;
      }
    }
    if (!isShort) {
      return parseAny(text.toLatin1(), into, at);
    }
    into[at] = point == text.to ? digits : into[at];
    into[at + 1] = point == text.to ? 0 : digits;
    for (int places = text.to - point - 1; places >= 0 && places < DIGITS; places++) {
      into[at + 1] *= 10;
    }
    return true;
  }

  /**
   * Adds each number in the first {@code words} longs of {@code more} to its match in {@code sums}.
   */
  public static void add(long[] more, long[] sums, int words) {
    for (int at = 0; at < words; at += WORDS) {
      long rest = sums[at + 1] + more[at + 1];
      long added = more[at] + (rest >= ONE ? 1 : 0);
      long whole = sums[at] + added;
      boolean overflows =
          (sums[at + 1] | more[at + 1] | ((sums[at] ^ whole) & (added ^ whole))) < 0;
      sums[at] = whole;
      sums[at + 1] = overflows ? TOO_LARGE : rest >= ONE ? rest - ONE : rest;
    }
  }

  /** Appends the sum of a field as text, with no trailing zeros after its point. */
  public static Bytes print(String field, long[] words, int at, Bytes out) throws UrlOnceException {
    if (words[at + 1] == TOO_LARGE) {
      throw new UrlOnceException(
          "a sum of '" + field + "' has over " + DIGITS + " digits before its point");
    } else if (words[at + 1] == 0 && words[at] >= 0) {
      return out.addDecimal(words[at]);
    }
    return out.add(
        BigDecimal.valueOf(words[at + 1], DIGITS)
            .add(BigDecimal.valueOf(words[at]))
            .stripTrailingZeros()
            .toPlainString()
            .getBytes(US_ASCII));
  }

  /** Appends {@code count} longs to a binary message, from which {@link #take} reads them back. */
  public static Bytes write(long[] words, int from, int count, Bytes out) {
    for (int at = from; at < from + count; at++) {
      out.addSigned(words[at]);
    }
    return out;
  }

  public static void take(Slice message, long[] into, int from, int count) {
    for (int at = from; at < from + count; at++) {
      into[at] = message.takeSigned();
    }
  }

  private static boolean parseAny(String text, long[] into, int at) {
    BigDecimal number =
        NUMBER.matcher(text).matches()
            ? new BigDecimal(text).setScale(DIGITS, RoundingMode.HALF_EVEN)
            : null;
    if (number == null || number.precision() - number.scale() > DIGITS) {
      return false;
    }
    into[at] = number.setScale(0, RoundingMode.FLOOR).longValue();
    into[at + 1] = number.subtract(BigDecimal.valueOf(into[at])).movePointRight(DIGITS).longValue();
    return true;
  }
}
