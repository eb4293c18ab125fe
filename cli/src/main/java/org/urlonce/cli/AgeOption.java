package org.urlonce.cli;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.UsageException;
import picocli.CommandLine.Option;

/** The option that sets a store's age. */
final class AgeOption {
  private static final Map<String, Integer> SECONDS =
      Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400, "w", 604_800);

  private boolean isGiven;
  private @Nullable Duration age;

  @Option(
      names = "--max-age",
      paramLabel = "AGE",
      description =
          "A URL in the store is new again so long after it was first seen, such as 30d, or none. The store keeps this age.")
  void set(String text) {
    isGiven = true;
    age = text.equalsIgnoreCase("none") ? null : parse("--max-age", text);
  }

  /** Reads an age such as 30d. */
  static Duration parse(String option, String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})([smhdw])").matcher(text);
    if (!parts.matches()) {
      throw new UsageException(
          option + " takes a number and s, m, h, d or w, such as 30d, not '" + text + "'");
    }
    return Duration.ofSeconds(
        SECONDS.getOrDefault(parts.group(2), 0) * Long.parseLong(parts.group(1)));
  }

  /** Writes an age as it is typed, in the largest unit up to days that fits. */
  static String text(Duration age) {
    for (String unit : new String[] {"d", "h", "m", "s"}) {
      long millis = 1000L * SECONDS.getOrDefault(unit, 1);
      if (age.toMillis() % millis == 0) {
        return age.toMillis() / millis + unit;
      }
    }
    return age.toMillis() / 1000.0 + "s";
  }

  boolean isGiven() {
    return isGiven;
  }

  /** Null for none. */
  @Nullable Duration age() {
    return age;
  }
}
