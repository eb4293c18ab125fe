package org.urlonce.settings;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.urlonce.UsageException;

/**
 * What a record's field must be.
 *
 * @param field a column's name or number, or a JSON path
 * @param test how it is compared
 * @param value a text, or a pattern
 */
public record Condition(String field, Test test, String value) implements Serializable {
  /** The ways to compare. */
  public enum Test {
    EQUALS,
    DIFFERS,
    MATCHES
  }

  /** Reads {@code FIELD=VALUE}, {@code FIELD!=VALUE} or {@code FIELD~REGEX}. */
  public static Condition parse(String text) {
    Matcher parts =
        Pattern.compile("(?s)([^=~]*[^=~!<>\\s])\\s*(=(?![=~])|!=|~)(.*)").matcher(text);
    if (!parts.matches()) {
      throw new UsageException(
          "--where takes FIELD=VALUE, FIELD!=VALUE or FIELD~REGEX, not '" + text + "'");
    }
    Test test =
        parts.group(2).equals("=")
            ? Test.EQUALS
            : parts.group(2).equals("~") ? Test.MATCHES : Test.DIFFERS;
    return new Condition(
        parts.group(1).strip(),
        test,
        test == Test.MATCHES ? parts.group(3) : parts.group(3).strip());
  }
}
