package org.urlonce.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.urlonce.bytes.Slice;

/** A pattern that is tried only on the end of a key gives the same answer as on the whole key. */
class KeyPatternTest {
  @Test
  void aKeyMatchesAsTheJdkSays() {
    List<String> parts =
        List.of(
            "a",
            "b",
            "\\.",
            ".",
            "[ab]",
            "(a|bb)",
            "a?",
            "b*",
            "(ab)+",
            "a{2}",
            "(a|b){1,9}",
            "b{2,}",
            "^",
            "\\b",
            "|",
            "(?i)A",
            "(?m)",
            "$",
            "\\Qa.\\E",
            "\\$");
    Random random = new Random(1);
    KeyPattern.Texts texts = new KeyPattern.Texts();
    int matches = 0;
    for (int round = 0; round < 1500; round++) {
      String pattern =
          random
                  .ints(1 + random.nextInt(3), 0, parts.size())
                  .mapToObj(parts::get)
                  .collect(Collectors.joining())
              + "$";
      KeyPattern[] ours = {new KeyPattern("--match", pattern, 1 << 20)};
      Pattern theirs = Pattern.compile(pattern);
      for (int key = 0; key < 20; key++) {
        String text =
            random
                .ints(1 + random.nextInt(key == 0 ? 400 : 25), 0, 6)
                .mapToObj(i -> "aabb.$".substring(i, i + 1))
                .collect(Collectors.joining());
        boolean found = theirs.matcher(text).find();
        assertThat(KeyPattern.anyIn(Slice.of(text.getBytes(UTF_8)), ours, texts))
            .as("%s in %s", pattern, text)
            .isEqualTo(found);
        matches += found ? 1 : 0;
      }
    }
    assertThat(matches).isBetween(3000, 27_000);
  }
}
