package org.urlonce.key;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * A number or a time, as two longs that compare as the values do. It is exact, so that two long ids
 * or two times a nanosecond apart never tie.
 *
 * <pre>
 * number: high = (place of the first digit + 1024) * 10^15 + the first 15 digits, low = 18 more
 *         both are negated for a negative number, and 0 for zero
 * time:   high = seconds since 1970, low = nanoseconds
 * </pre>
 */
public final class Value {
  /** What a record's value is. The constants go from the least informative to the most. */
  public enum Kind {
    /** There is no value. */
    NULL,
    /** Positive or negative infinity, which ranks beyond all numbers and all times. */
    INFINITE,
    NUMBER,
    TIME;

    /** Whether one of the two kinds is a number and the other a time. */
    public boolean clashesWith(Kind other) {
      return this != other && compareTo(INFINITE) > 0 && other.compareTo(INFINITE) > 0;
    }
  }

  public static final int PACKED_BYTES = 1 + 2 * Long.BYTES;

  private static final int HIGH_DIGITS = 15;
  private static final int ALL_DIGITS = HIGH_DIGITS + 18;
  private static final int FURTHEST_PLACE = 1023;
  private static final long[] TENS = LongStream.iterate(1, ten -> 10 * ten).limit(19).toArray();

  /** The powers of ten that a {@code double} holds exactly. */
  private static final double[] EXACT_TENS =
      DoubleStream.iterate(1, ten -> 10 * ten).limit(23).toArray();

  /** So many digits tell any two {@code double} values apart. */
  private static final int FLOAT_DIGITS = 17;

  /** The value of {@link #high} for infinity, which is more than for any number or time. */
  private static final long INFINITY = 1L << 61;

  private static final int DATE_DIGITS = 8;

  public long high;
  public long low;

  private final Slice rest = new Slice();

  /** Reads a text, and returns null if it is neither a number nor an ISO 8601 date or time. */
  public @Nullable Kind read(Slice text) {
    rest.set(text);
    boolean hasDashes = text.length() > 4 && text.array[text.from + 4] == '-';
    boolean isBasic =
        text.length() > DATE_DIGITS && (text.array[text.from + DATE_DIGITS] | 0x20) == 't';
    if ((hasDashes || isBasic) && digits(4) >= 0) {
      rest.set(text);
      return time(hasDashes) && rest.isEmpty() ? Kind.TIME : null;
    }
    rest.set(text);
    return number() && rest.isEmpty() ? Kind.NUMBER : infinity(text);
  }

  /**
   * Reads the time of a capture in a web archive: as many digits of yyyyMMddHHmmssSSS as it has.
   */
  public @Nullable Kind readTimestamp(Slice text) {
    rest.set(text);
    int year = digits(4);
    int[] parts = {1, 1, 0, 0, 0};
    for (int part = 0; part < parts.length && isDigit(); part++) {
      parts[part] = 10 * digits(1) + Math.max(0, digits(1));
    }
    low = fraction();
    while (isDigit()) {
      rest.from++;
    }
    if (year < 0 || !rest.isEmpty()) {
      return read(text);
    }
    // Old crawlers wrote some dates that no calendar has, such as a month 00.
    long day =
        LocalDate.of(year, 1, 1).plusMonths(Math.max(0, parts[0] - 1)).toEpochDay()
            + Math.max(0, parts[1] - 1);
    high = day * 86_400 + parts[2] * 3600L + parts[3] * 60L + parts[4];
    return Kind.TIME;
  }

  /** Appends the value and its kind, in {@link #PACKED_BYTES} bytes. */
  public void pack(Kind kind, Bytes out) {
    out.add(kind == Kind.TIME ? 1 : 0).addSortable(high).addSortable(low);
  }

  /** Reads what {@link #pack} wrote. */
  public Kind unpack(Slice packed) {
    high = Long.reverseBytes(Words.getLong(packed.array, packed.from + 1));
    low = Long.reverseBytes(Words.getLong(packed.array, packed.from + 1 + Long.BYTES));
    return packed.array[packed.from] == 1 ? Kind.TIME : Kind.NUMBER;
  }

  /** Less than 0, 0 or more than 0, as this value is less than another, the same or greater. */
  public int compareWith(Value other) {
    return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
  }

  /** Sets the value to a time, given in seconds and nanoseconds since 1970. */
  public Kind setTime(long seconds, long nanos) {
    high = seconds;
    low = nanos;
    return Kind.TIME;
  }

  /** Sets the value to a whole number, which must not be {@code Long.MIN_VALUE}. */
  public Kind setInteger(long number) {
    long size = Math.abs(number);
    int count = 0;
    while (count < TENS.length && size >= TENS[count]) {
      count++;
    }
    int extra = Math.max(0, count - HIGH_DIGITS);
    long first = size / TENS[extra] * TENS[Math.max(0, HIGH_DIGITS - count)];
    high = Long.signum(number) * ((count + FURTHEST_PLACE + 1) * TENS[HIGH_DIGITS] + first);
    low = Long.signum(number) * (size % TENS[extra]) * TENS[ALL_DIGITS - HIGH_DIGITS - extra];
    return Kind.NUMBER;
  }

  /**
   * Sets the value to the shortest decimal that reads as a floating-point number, and makes no
   * object. Returns false, and sets nothing, unless its size is 0 or from 10^-5 up to 10^16.
   *
   * @param isSingle whether the number is a {@code float}
   */
  public boolean setFloat(double number, boolean isSingle) {
    double size = Math.abs(number);
    if (size == 0) {
      setInteger(0);
      return true;
    } else if (!(size >= 1e-5 && size < 1e16)) {
      return false;
    }
    int shift = 1;
    while (size * EXACT_TENS[shift] < TENS[FLOAT_DIGITS - 1]) {
      shift++;
    }
    // The product is exactly a whole number of 17 digits, plus a small rest.
    double product = size * EXACT_TENS[shift];
    double rest = Math.fma(size, EXACT_TENS[shift], -product);
    double gap = size - (isSingle ? Math.nextDown((float) size) : Math.nextDown(size));
    // A decimal halfway between two numbers is read as the even one.
    long lastBit =
        isSingle ? Float.floatToRawIntBits((float) size) & 1 : Double.doubleToRawLongBits(size) & 1;
    double half = gap / 2 * EXACT_TENS[shift];
    double reach = lastBit == 0 ? half : Math.nextDown(half);
    // All decimals of 15 digits, or 6 for a float, are different numbers. So a shorter one is found
    // too.
    int dropped = FLOAT_DIGITS - (isSingle ? 6 : 15);
    long offset;
    do {
      long unit = TENS[dropped];
      long below = (long) product % (2 * unit);
      offset = (long) Math.rint((below + rest) / unit) * unit - below;
    } while (Math.abs(offset - rest) > reach && dropped-- > 0);
    setInteger((long) Math.signum(number) * ((long) product + offset));
    high -= (long) Math.signum(number) * shift * TENS[HIGH_DIGITS];
    return true;
  }

  private @Nullable Kind infinity(Slice text) {
    rest.set(text);
    high = sign() * INFINITY;
    low = 0;
    return rest.length() <= "infinity".length() && rest.toString().matches("(?i)inf(inity)?|\u221e")
        ? Kind.INFINITE
        : null;
  }

  private boolean number() {
    int sign = sign();
    int start = rest.from;
    int count = 0;
    long place = 0;
    high = 0;
    low = 0;
    boolean inFraction = false;
    for (; isDigit() || (!inFraction && peek() == '.'); rest.from++) {
      int digit = peek() - '0';
      if (digit < 0) {
        inFraction = true;
      } else if (count == 0 && digit == 0) {
        place -= inFraction ? 1 : 0;
      } else if (digit > 0 && count >= ALL_DIGITS) {
        return false;
      } else {
        high += count < HIGH_DIGITS ? digit * TENS[HIGH_DIGITS - 1 - count] : 0;
        low +=
            count >= HIGH_DIGITS && count < ALL_DIGITS ? digit * TENS[ALL_DIGITS - 1 - count] : 0;
        count++;
        place += inFraction ? 0 : 1;
      }
    }
    boolean hasDigits = rest.from - start > (inFraction ? 1 : 0);
    if (take('e') || take('E')) {
      int direction = sign();
      int exponent = rest.isEmpty() || rest.length() > 4 ? -1 : digits(rest.length());
      hasDigits &= exponent >= 0;
      place += (long) direction * exponent;
    }
    if (rest.length() == 2 && peek() == ' ') {
      rest.from += rest.array[rest.from + 1] == '%' ? 1 : 0;
    }
    place -= take('%') ? 2 : 0;
    high = count == 0 ? 0 : sign * ((place + FURTHEST_PLACE + 1) * TENS[HIGH_DIGITS] + high);
    low *= sign;
    return hasDigits && Math.abs(place) <= FURTHEST_PLACE;
  }

  /** A date is its midnight, and a time with no offset is in UTC. */
  private boolean time(boolean hasDashes) {
    int year = digits(4);
    int month = !hasDashes || take('-') ? digits(2) : -1;
    int day = !hasDashes || take('-') ? digits(2) : -1;
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    high = LocalDate.of(year, month, day).toEpochDay() * 86_400;
    low = 0;
    return rest.isEmpty()
        || ((take('T') || take('t') || take(' ')) && clock(hasDashes) && offset());
  }

  private boolean clock(boolean hasColons) {
    int hour = digits(2);
    int minute = !hasColons || take(':') ? digits(2) : -1;
    boolean hasSeconds = hasColons ? take(':') : isDigit();
    int second = hasSeconds ? digits(2) : 0;
    high += hour * 3600L + minute * 60L + second;
    if (hasSeconds && (take('.') || take(','))) {
      second = isDigit() ? second : -1;
      low = fraction();
    }
    return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second <= 60;
  }

  /** Takes up to nine digits, as the nanoseconds of a second. */
  private long fraction() {
    long nanos = 0;
    for (int count = 0; isDigit() && count < 9; count++) {
      nanos += digits(1) * TENS[8 - count];
    }
    return nanos;
  }

  private boolean offset() {
    if (rest.isEmpty() || take('Z') || take('z')) {
      return true;
    } else if (take(' ')) {
      // BigQuery ends a time with " UTC".
      return take('U') && take('T') && take('C');
    } else if (peek() != '+' && peek() != '-') {
      return false;
    }
    int sign = sign();
    int hours = digits(2);
    int minutes = take(':') || !rest.isEmpty() ? digits(2) : 0;
    high -= sign * (hours * 3600L + minutes * 60L);
    return (hours | minutes) >= 0 && hours < 24 && minutes < 60;
  }

  private int sign() {
    if (take('-')) {
      return -1;
    }
    take('+');
    return 1;
  }

  /** Takes exactly {@code count} digits and returns their value, or -1 if there are fewer. */
  private int digits(int count) {
    int value = 0;
    for (; count > 0 && isDigit(); count--) {
      value = 10 * value + rest.array[rest.from++] - '0';
    }
    return count == 0 ? value : -1;
  }

  private boolean take(char wanted) {
    boolean found = peek() == wanted;
    rest.from += found ? 1 : 0;
    return found;
  }

  private boolean isDigit() {
    return peek() >= '0' && peek() <= '9';
  }

  private int peek() {
    return rest.isEmpty() ? -1 : rest.array[rest.from];
  }
}
