package org.urlonce.key;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;

/** A pattern in RE2's syntax, for one thread. Its time is linear in the key, whatever it is. */
final class KeyPattern {
  /** RE2/J writes each counted repeat out, and has no limit of its own on those that are nested. */
  private static final int MOST_STEPS = 5000;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*}|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]|\\{(?:\\d{1,4},)?(\\d{1,4}),?}|.");

  private final com.google.re2j.Matcher matcher;

  /** Compiles the pattern of an option. */
  KeyPattern(String option, String pattern) {
    if (pattern.isEmpty() || pattern.length() > MOST_STEPS || steps(pattern) > MOST_STEPS) {
      throw new UsageException(
          option
              + (pattern.isEmpty()
                  ? " needs a pattern"
                  : ": the pattern is longer than "
                      + MOST_STEPS
                      + " steps, with its repeats written out"));
    }
    try {
      matcher = com.google.re2j.Pattern.compile(pattern).matcher("");
    } catch (com.google.re2j.PatternSyntaxException e) {
      throw new UsageException(
          option
              + " '"
              + pattern
              + "': "
              + e.getDescription()
              + "; the syntax is RE2's, which has no look-around and no back references");
    }
  }

  boolean isIn(Slice key) {
    // Given the bytes, RE2/J would let one that is not UTF-8 swallow those after it.
    return matcher.reset(key.toString()).find();
  }

  /**
   * About how long a pattern is with its counted repeats written out, as far as that is allowed.
   */
  private static long steps(String pattern) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long total = 0;
    long last = 0;
    for (Matcher token = TOKEN.matcher(pattern); token.find() && total <= MOST_STEPS; ) {
      long before = total;
      if (token.group(1) != null) {
        total += last * Math.max(0, Long.parseLong(token.group(1)) - 1);
        last += total - before;
      } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
        last = total - groupStarts.pop();
      } else if (!"*+?".contains(token.group())) {
        if (token.group().equals("(")) {
          groupStarts.push(total);
        }
        last = token.group().startsWith("\\Q") ? token.group().length() : 1;
        total += last;
      }
    }
    return total;
  }
}
