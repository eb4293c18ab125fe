package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;

class JsonTest {
  private static final String[] SCALARS = {
    "0",
    "-12.5e+3",
    "1E9",
    "true",
    "false",
    "null",
    "NaN",
    "-Infinity",
    "\"\"",
    "\" https://example.com/a/long/path \"",
    "\"a\\n\\\"\\u0041\\/\u00e9\""
  };

  private final Random random = new Random(1);

  @Test
  void soundAndDamagedLinesAreReadAsJacksonReadsThem() {
    for (int i = 0; i < 60_000; i++) {
      StringBuilder line = new StringBuilder(object(3));
      for (int slips = random.nextInt(3); slips > 0; slips--) {
        int at = random.nextInt(line.length());
        line.replace(
            at,
            at + random.nextInt(2),
            pick(
                "", "\"", "\\", ",", ":", "{", "}", "[", "]", "0", ".", "e", "-", " ", "\t", "u",
                "\1"));
        line.append(line.isEmpty() ? "{" : "");
      }
      JsonFuzzer.fuzzerTestOneInput(line.toString().getBytes(ISO_8859_1));
    }
  }

  @Test
  void depthHasNoLimit() throws BadRecordException {
    String line = "{\"a\":" + "[{\"b\":".repeat(100_000) + "1" + "}]".repeat(100_000) + ",\"u\":7}";
    Field[] fields = Field.array(1);
    new JsonValues(List.of("u")).find(Slice.of(line.getBytes(UTF_8)), fields);
    assertThat(fields[0].value).hasToString("7");
  }

  private String object(int depth) {
    return random
        .ints(random.nextInt(4))
        .mapToObj(unused -> pick("\"u\"", "\"\\u0075\"", " \"uu\" ", "\"\"") + ":" + value(depth))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private String value(int depth) {
    return switch (depth == 0 ? 2 : random.nextInt(6)) {
      case 0 -> object(depth - 1);
      case 1 ->
          random
              .ints(random.nextInt(3))
              .mapToObj(unused -> value(depth - 1))
              .collect(Collectors.joining(" , ", "[", "]"));
      default -> pick(SCALARS);
    };
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
