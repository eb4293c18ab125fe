package org.urlonce.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the library's answers against those of the JDK, which shares no code with it. */
class RegexTest {
  private static final String LETTERS = "pPkK\u212Aa.$1\u03C3\u03C2\u03A3\u00E9\u00C9";
  private static final List<String> ATOMS =
      List.of(
          "p",
          "P",
          "p",
          "P",
          "k",
          "a",
          "1",
          "\u03C3",
          "\u03A3",
          "\u03C2",
          "\u00E9",
          "\\.",
          "\\$",
          ".",
          "\\d",
          "[Pp]",
          "[Pp]",
          "[pa]",
          "[^p]",
          "[\u00E9\u00C9]",
          "[|(]",
          "\\x50",
          "\\x{3c3}",
          "\\Qp.\\E",
          "\\Q|P\\E",
          "\\Q\u03C2\\E");
  private static final List<String> REPEATS = List.of("?", "*", "+", "{2}", "{1,3}", "{2,}", "+?");
  private static final List<String> GROUPS = List.of("(", "(?:", "(?:", "(?i:", "(?-i:");

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Haystack haystack = new Haystack();

  /** A budget of 0 leaves the automaton so few states that the slower search takes over. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1 << 20})
  void randomPatternsAgreeWithTheJdk(int bytes) {
    int rounds = Integer.getInteger("runs", 4000);
    int found = 0;
    int ending = 0;
    for (int round = 0; round < rounds; round++) {
      String pattern =
          (random.nextInt(3) == 0 ? "^" : "") + alternatives(2) + (random.nextBoolean() ? "$" : "");
      Regex ours = new Regex(pattern, bytes);
      Pattern theirs = Pattern.compile(pattern, Pattern.UNICODE_CASE);
      ending += new Syntax(pattern).endsText() ? 1 : 0;
      for (int key = 0; key < 20; key++) {
        String text = key % 2 == 0 ? text(LETTERS, 7) : text("pPka.1", 12);
        boolean matches = theirs.matcher(text).find();
        assertThat(isFound(ours, text)).as("%s in %s", pattern, text).isEqualTo(matches);
        found += matches ? 1 : 0;
      }
    }
    assertThat(found).isBetween(4 * rounds, 16 * rounds);
    assertThat(ending).isGreaterThan(rounds / 50);
  }

  @ParameterizedTest
  @CsvSource({
    "/(P\\d+|[Pp]\\d+\\.html), /p1.html, /p1",
    "LOGIN|(?i)login, /login, /logon",
    "(?i)\u03C3\u03B5\u03BB, /\u03C3\u03B5\u03BB, /\u03C3\u03B5",
    "^\\Q.tar\\E?$, .ta, ''",
    "(?i)(?P<name>a)\\bb?\\z, A, Ab",
    "(?m)a$, 'a\nb', ab",
    "(?i)[]a]x{2}, ]xX, ]x"
  })
  void aPatternMeansWhatItSays(String pattern, String holds, String lacks) {
    assertThat(isFound(new Regex(pattern, 1 << 20), holds)).isTrue();
    assertThat(isFound(new Regex(pattern, 1 << 20), lacks)).isFalse();
  }

  /** A search that backtracks would take longer than the universe has existed. */
  @Test
  @Timeout(60)
  void noPatternHangs() {
    for (String pattern : List.of("(a+)+b", "(a|a|aa)*b", "(.*){20}b", "(?i)(a?){99}a{99}b")) {
      assertThat(isFound(new Regex(pattern, 1 << 20), "a".repeat(5000))).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a|*",
        "(?i)[a",
        "(?i)a(?=b)",
        "(a)\\1",
        "(?i)\\xZ",
        "((a{99}){99}){99}",
        "(?:(?:a{99}){99})"
      })
  void oneThatIsNoneIsRefused(String pattern) {
    assertThatThrownBy(() -> new Regex(pattern, 0)).isInstanceOf(IllegalArgumentException.class);
  }

  private boolean isFound(Regex pattern, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return pattern.isFoundIn(
        bytes.length == text.length()
            ? haystack.setAscii(bytes, 0, bytes.length)
            : haystack.set(text));
  }

  private String alternatives(int depth) {
    return Stream.generate(() -> sequence(depth))
        .limit(1 + random.nextInt(3))
        .collect(Collectors.joining("|"));
  }

  private String sequence(int depth) {
    StringBuilder text = new StringBuilder(random.nextInt(8) == 0 ? "(?i)" : "");
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      text.append(
          depth > 0 && random.nextInt(5) == 0
              ? pick(GROUPS) + alternatives(depth - 1) + ")"
              : pick(ATOMS));
      text.append(random.nextInt(4) == 0 ? pick(REPEATS) : "");
    }
    return text.toString();
  }

  private String text(String letters, int longest) {
    return random
        .ints(random.nextInt(longest), 0, letters.length())
        .mapToObj(at -> letters.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
