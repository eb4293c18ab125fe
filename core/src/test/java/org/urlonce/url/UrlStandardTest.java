package org.urlonce.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.Slice;

/**
 * The expected results of web-platform-tests (BSD-3-Clause), where a copy lies beside the project.
 */
class UrlStandardTest {
  private static final Path DATA = Path.of("../../shared/data/wpt");
  private static final Pattern KNOWN_SCHEME =
      Pattern.compile(
          "[\\x00- ]*(https?|wss?|ftp):(.*)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  @Test
  void absoluteUrls() throws IOException {
    List<Map<String, String>> cases =
        read("urltestdata.json").stream().filter(UrlStandardTest::isAbsolute).toList();
    assertThat(cases).hasSizeGreaterThan(300);
    assertThat(
            wrong(
                "urltestdata.json",
                cases,
                test -> test.get("input"),
                test -> tidy(test.get("href"))))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"toascii.json", "IdnaTestV2.json"})
  void hosts(String file) throws IOException {
    // An empty host cannot be put in a URL: the path would take its place.
    List<Map<String, String>> cases =
        read(file).stream().filter(test -> !test.get("input").isEmpty()).toList();
    assertThat(cases).hasSizeGreaterThan(50);
    assertThat(
            wrong(
                file,
                cases,
                test -> "https://" + test.get("input") + "/x",
                test -> test.get("output") == null ? null : "https://" + test.get("output") + "/x"))
        .isEmpty();
  }

  private static List<String> wrong(
      String file,
      List<Map<String, String>> cases,
      Function<Map<String, String>, String> input,
      Function<Map<String, String>, String> expected) {
    List<String> wrong = new ArrayList<>();
    for (Map<String, String> test : cases) {
      Url url = new Url();
      // The standard's strings have U+FFFD for lone surrogates.
      byte[] bytes = input.apply(test).replaceAll("\\p{Cs}", "\uFFFD").getBytes(UTF_8);
      String result =
          new UrlParser(false, false).parse(Slice.of(bytes), url) ? url.text.toString() : null;
      if (!Objects.equals(result, expected.apply(test))) {
        wrong.add(input.apply(test) + " gives " + result + ", not " + expected.apply(test));
      }
    }
    System.out.println(
        file + ": " + (cases.size() - wrong.size()) + " of " + cases.size() + " are right");
    return wrong;
  }

  /** With a base of the same scheme, a URL is relative unless two slashes follow the scheme. */
  private static boolean isAbsolute(Map<String, String> test) {
    Matcher url = KNOWN_SCHEME.matcher(test.get("input").replaceAll("[\t\n\r]", ""));
    return url.matches()
        && (!String.valueOf(test.get("base"))
                .startsWith(url.group(1).toLowerCase(Locale.ROOT) + ":")
            || url.group(2).matches("(?s)[/\\\\]{2}.*"));
  }

  private static String tidy(String href) {
    return href == null
        ? null
        : Pattern.compile("%(\\p{XDigit}{2})")
            .matcher(href)
            .replaceAll(
                escape -> {
                  String decoded = Character.toString(Integer.parseInt(escape.group(1), 16));
                  return decoded.matches("[\\w.~-]")
                      ? decoded
                      : escape.group().toUpperCase(Locale.ROOT);
                });
  }

  private static List<Map<String, String>> read(String file) throws IOException {
    assumeTrue(Files.exists(DATA.resolve(file)), "no copy of " + file + " lies beside the project");
    List<Map<String, String>> cases = new ArrayList<>();
    try (JsonParser json = new JsonFactory().createParser(Files.readString(DATA.resolve(file)))) {
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        if (token == JsonToken.START_OBJECT) {
          cases.add(new HashMap<>());
        } else if (token == JsonToken.FIELD_NAME) {
          cases.get(cases.size() - 1).put(json.currentName(), json.nextTextValue());
        }
      }
    }
    return cases;
  }
}
