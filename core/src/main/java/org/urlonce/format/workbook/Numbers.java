package org.urlonce.format.workbook;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts a cell's number to the text that a person would expect. A date is stored as a count of
 * days, and only the cell's style tells it from a number.
 */
final class Numbers {
  /** A spreadsheet shows 15 digits. Those after them are the noise of binary fractions. */
  private static final MathContext DIGITS = new MathContext(15);

  /**
   * The parts of a number format that cannot mark a date: quoted and escaped text, colours,
   * currencies and the word General.
   */
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[(?![hms]++])[^]]*+]|General");

  private static final Pattern NUMBER =
      Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?([eE][+-]?\\d{1,2})?");

  /** Excel counts a 29 February 1900, which never was. This is its number. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final int LAST_DAY = 2_958_465;
  private static final int MOST_STYLES = 1 << 17;

  private final BitSet dates = new BitSet();
  private final boolean countsFrom1904;

  /** Reads the styles, if there are any. */
  Numbers(@Nullable Part styles, boolean countsFrom1904) throws IOException {
    this.countsFrom1904 = countsFrom1904;
    Map<String, Boolean> own = new HashMap<>();
    while (styles != null
        && styles.nextWithin(0)
        && !styles.is("cellXfs")
        && own.size() < MOST_STYLES) {
      if (styles.is("numFmt")) {
        own.put(
            styles.get("numFmtId"),
            LITERALS.matcher(styles.get("formatCode")).replaceAll("").matches("(?is).*[yd].*"));
      }
    }
    for (int style = 0, list = styles == null ? 0 : styles.depth();
        styles != null && style < MOST_STYLES && styles.nextWithin(list); ) {
      if (styles.is("xf")) {
        String format = styles.get("numFmtId");
        dates.set(
            style++, own.getOrDefault(format, format.matches("1[4-7]|22|2[7-9]|3[0156]|5[0-8]")));
      }
    }
  }

  /** The text of a value in a style. A value that is not a number stays as it is. */
  String text(String value, int style) {
    boolean isDate = dates.get(style);
    if (value.isEmpty()
        || (!isDate && value.chars().allMatch(Character::isDigit))
        || !NUMBER.matcher(value).matches()) {
      return value;
    }
    BigDecimal number = new BigDecimal(value);
    double days = number.doubleValue();
    LocalDate day = isDate ? day((long) days) : null;
    if (day == null) {
      return number.round(DIGITS).stripTrailingZeros().toPlainString();
    }
    LocalDateTime time =
        day.atStartOfDay()
            .plus(
                Math.round(days % 1 * ChronoUnit.DAYS.getDuration().toMillis()), ChronoUnit.MILLIS);
    return time.format(
        days == Math.rint(days)
            ? DateTimeFormatter.ISO_LOCAL_DATE
            : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }

  /** The day that has a number, or null if none has. */
  private @Nullable LocalDate day(long number) {
    if (number < 1 || number > LAST_DAY) {
      return null;
    } else if (countsFrom1904) {
      return LocalDate.of(1904, 1, 1).plusDays(number);
    }
    return number == FALSE_LEAP_DAY
        ? null
        : LocalDate.of(1900, 1, 1).plusDays(number - (number < FALSE_LEAP_DAY ? 1 : 2));
  }
}
