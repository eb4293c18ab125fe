package org.urlonce.regex;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern's text as tokens, and what they tell before it is compiled. */
final class Syntax {
  /**
   * Quoted text, or else a character class, a counted repeat, a group's start, or one character.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q(?<quoted>.*?)(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*}|\\\\[pP].|\\\\x\\p{XDigit}{2}|\\\\[0-7]{1,3}|\\\\."
              + "|\\[\\^?+]?+(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]?|\\{\\d{1,4}(?:,\\d{0,4})?}"
              + "|\\(\\?(?:P?<\\w*>|[a-zA-Z-]*[:)])|.");

  private static final Pattern COUNTED = Pattern.compile("\\{(?:\\d+,)?(\\d+),?}");
  private static final Pattern REPEAT = Pattern.compile("[*+?]|" + COUNTED);
  private static final Pattern MAY_HAVE_CASE =
      Pattern.compile("[a-zA-Z\\P{ASCII}]|\\\\[x0-7\\P{ASCII}].*");

  /**
   * The library expands a character class into ranges of bytes. These are the rough numbers of
   * instructions for a Unicode class such as \pL, and for a wide class such as the dot.
   */
  private static final int UNICODE_CLASS_SIZE = 3000;

  private static final int WIDE_CLASS_SIZE = 30;

  /** Counting stops above this, so that nested repeats cannot overflow the count. */
  private static final long MOST_COUNTED = Integer.MAX_VALUE;

  /** Quoted text is here as a token for each character. The library would repeat all of it. */
  private final List<String> tokens = new ArrayList<>();

  Syntax(String pattern) {
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      String quoted = token.group("quoted");
      if (quoted == null) {
        tokens.add(token.group());
      } else {
        quoted.codePoints().forEach(c -> tokens.add("\\x{" + Integer.toHexString(c) + "}"));
      }
    }
  }

  /**
   * The same pattern, spelled around two faults of the library.
   *
   * <p>It merges alternatives that start alike, and takes {@code P} and {@code [Pp]} to be alike.
   * So each further alternative starts with an empty group, which is like nothing else. Plain words
   * are spared that, since a long list of them is quicker if it is merged.
   *
   * <p>It gives a letter only one other case, where the Greek sigma has two. A class gets them all,
   * so where case may be ignored, each letter becomes a class.
   */
  String mended() {
    boolean ignoresCase = hasFlag('i');
    boolean mayMisjudge =
        tokens.stream()
            .anyMatch(
                token -> token.startsWith("[") || token.startsWith("(?") || token.equals("."));
    StringBuilder text = new StringBuilder();
    String last = "";
    for (String token : tokens) {
      if (mayMisjudge && last.equals("|") && !REPEAT.matcher(token).matches()) {
        text.append("()");
      }
      text.append(
          ignoresCase && MAY_HAVE_CASE.matcher(token).matches() ? "[" + token + "]" : token);
      last = token;
    }
    return text.toString();
  }

  /** The number of characters, classes and groups, with the counted repeats written out. */
  long steps() {
    return sum(token -> 1);
  }

  /** About how many instructions the library makes of the pattern. */
  long size() {
    return sum(
        token ->
            token.contains("\\p") || token.contains("\\P")
                ? UNICODE_CLASS_SIZE
                : token.matches("(?s)\\.|\\[\\^.*|.*\\\\[DSW].*") ? WIDE_CLASS_SIZE : 1);
  }

  /**
   * Whether searching the end of a text is enough: each match ends where the text does, has no more
   * characters than the pattern has steps, and does not depend on what stands before it.
   */
  boolean endsText() {
    int depth = 0;
    for (String token : tokens) {
      depth += opensGroup(token) ? 1 : token.equals(")") ? -1 : 0;
      if (token.matches("[*+^]|\\\\[AbB]|\\{.*,}") || (depth == 0 && token.equals("|"))) {
        return false;
      }
    }
    return !tokens.isEmpty() && tokens.get(tokens.size() - 1).equals("$") && !hasFlag('m');
  }

  private boolean hasFlag(char flag) {
    return tokens.stream()
        .anyMatch(
            token -> token.startsWith("(?") && !token.endsWith(">") && token.indexOf(flag) > 0);
  }

  private static boolean opensGroup(String token) {
    return token.startsWith("(") && !token.endsWith(")");
  }

  private long sum(ToLongFunction<String> weight) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long total = 0;
    long last = 0;
    for (int at = 0; at < tokens.size() && total <= MOST_COUNTED; at++) {
      String token = tokens.get(at);
      Matcher counted = COUNTED.matcher(token);
      if (counted.matches()) {
        long copies = last * Math.max(0, Long.parseLong(counted.group(1)) - 1);
        total += copies;
        last += copies;
      } else if (token.equals(")") && !groupStarts.isEmpty()) {
        last = total - groupStarts.pop();
      } else if (opensGroup(token)) {
        groupStarts.push(total++);
      } else if (!"*+?".contains(token) && !token.startsWith("(")) {
        last = weight.applyAsLong(token);
        total += last;
      }
    }
    return total;
  }
}
