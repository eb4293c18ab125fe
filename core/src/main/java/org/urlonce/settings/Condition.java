package org.urlonce.settings;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.urlonce.UsageException;

/**
 * What a record's field must be.
 *
 * @param field a column's name or number, or a JSON path
 * @param test how it is compared
 * @param value a text, a number, a time or a pattern
 */
public record Condition(String field, Test test, String value) implements Serializable {
  /** The ways to compare. */
  public enum Test {
    EQUALS("="),
    DIFFERS("!="),
    MATCHES("~"),
    LESS("<"),
    AT_MOST("<="),
    MORE(">"),
    AT_LEAST(">=");

    private final String sign;

    Test(String sign) {
      this.sign = sign;
    }

    /** Whether it asks which of two numbers or times is greater. */
    public boolean orders() {
      return compareTo(LESS) >= 0;
    }

    /** For a test that orders: whether it holds, given the field compared with the value. */
    public boolean holdsFor(int comparison) {
      return comparison == 0
          ? this == AT_MOST || this == AT_LEAST
          : (comparison < 0) == (this == LESS || this == AT_MOST);
    }
  }

  /** Reads a field, the sign of a test, and a value, such as {@code status>=400}. */
  public static Condition parse(String text) {
    // A name may hold < or >, so those are signs only if there is no other.
    for (String rest : List.of("(=(?![=~])|!=|~)(.*)", "([<>]=?)([^<>=~]+)")) {
      Matcher parts = Pattern.compile("(?s)([^=~]*[^=~!<>\\s])\\s*" + rest).matcher(text);
      for (Test test : Test.values()) {
        if (parts.matches() && parts.group(2).equals(test.sign)) {
          String value = parts.group(3);
          return new Condition(
              parts.group(1).strip(), test, test == Test.MATCHES ? value : value.strip());
        }
      }
    }
    throw new UsageException(
        "--where takes a field, one of = != ~ < <= > >=, and a value, not '" + text + "'");
  }

  @Override
  public String toString() {
    return field + test.sign + value;
  }
}
