package org.urlonce;

import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of bytes. Units are powers of 1024. */
public record Size(long bytes) implements Serializable {
  private static final String UNITS = "KMGT";

  public Size {
    if (bytes <= 0) {
      throw new UsageException("a size must be more than zero");
    }
  }

  public static Size kibibytes(long count) {
    return new Size(count << 10);
  }

  public static Size mebibytes(long count) {
    return new Size(count << 20);
  }

  public static Size gibibytes(long count) {
    return new Size(count << 30);
  }

  /** Reads a size such as {@code 512M}, {@code 1.5g} or {@code 2GiB}. The unit is required. */
  public static Size parse(String text) {
    Matcher size =
        Pattern.compile("(\\d{1,12}(?:\\.\\d+)?)([KMGT])(?:I?B)?")
            .matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new UsageException("'" + text + "' is not a size with a unit, such as 512M or 2G");
    }
    long unit = 1L << (10 * (UNITS.indexOf(size.group(2)) + 1));
    return new Size((long) (Double.parseDouble(size.group(1)) * unit));
  }

  /** The size in the largest unit that divides it, as {@link #parse} reads it. */
  @Override
  public String toString() {
    int unit = Math.min(Long.numberOfTrailingZeros(bytes) / 10, UNITS.length());
    return unit == 0 ? bytes + " bytes" : (bytes >> (10 * unit)) + UNITS.substring(unit - 1, unit);
  }
}
