package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares a survey's figures with the results of real runs under the same rules. */
@Timeout(120)
class SurveyTest {
  @ParameterizedTest
  @CsvSource({"3000, 400, 64, true", "150000, 20000, 8, false", "200000, 150000, 8, false"})
  void itSaysWhatEachRuleAndParameterWouldLeave(
      int records, int pages, int mebibytes, boolean exact) throws IOException {
    List<String> urls = urls(records, pages);
    Survey survey =
        UrlOnce.survey(
            reading("in", String.join("\n", urls))
                .memory(Size.mebibytes(mebibytes))
                .output(Output.stream("json", OutputStream.nullOutputStream()))
                .build());
    Percentage error = Percentage.withPercentage(exact ? 0 : 2);
    assertThat(survey.exact()).isEqualTo(exact);
    assertThat(survey.records()).isEqualTo(records);
    assertThat(survey.distinct()).isCloseTo(distinct(urls, UrlRules.BYTES), error);
    assertThat(survey.rules()).hasSize(Ignore.values().length + 1);
    for (Survey.Rule rule : survey.rules()) {
      UrlRules rules =
          rule.name().equals("normalize")
              ? UrlRules.NORMALIZE
              : UrlRules.NORMALIZE.ignoring(Ignore.parse(rule.name()));
      assertThat(rule.distinct()).as(rule.name()).isCloseTo(distinct(urls, rules), error);
      if (exact || !rule.example().isEmpty()) {
        assertThat(rule.example()).as(rule.name()).hasSize(2).doesNotHaveDuplicates();
        assertThat(distinct(rule.example(), rules)).isOne();
      }
    }
    // One page has all variants of this parameter, and a sample of pages would miss it.
    assertThat(survey.params().get(0).name()).isEqualTo("day");
    for (Survey.Param param : survey.params().subList(0, exact ? survey.params().size() : 1)) {
      assertThat(param.merges())
          .as(param.name())
          .isCloseTo(
              distinct(urls, UrlRules.NORMALIZE)
                  - distinct(urls, UrlRules.NORMALIZE.ignoringParam(param.name())),
              error);
    }
    assertThat(survey.hosts().get(0))
        .isEqualTo(
            new Survey.Host(
                "trap.example", urls.stream().filter(url -> url.contains("trap")).count()));
  }

  @Test
  void itsJsonKeepsTextAsText() throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    UrlOnce.survey(
        reading("in", "http://a/\"\u001b\\\nHTTP://a/\"\u001b\\\n")
            .output(Output.stream("json", json))
            .build());
    assertThat(
            outputOf(
                reading("json", json.toString(ISO_8859_1)).key("rules.normalize").printKey(true)))
        .isEqualTo("1\n");
    assertThatThrownBy(
            () ->
                UrlOnce.survey(
                    reading("t.csv", "a,b\n1,2\n").output(Output.stream("json", json)).build()))
        .hasMessageContaining("--key");
  }

  private static List<String> urls(int count, int pages) {
    Random random = new Random(1);
    List<String> starts =
        List.of("https://", "https://", "http://", "https://www.", "HTTPS://", "");
    List<String> ends =
        List.of(
            "",
            "",
            "",
            "/",
            "/index.html",
            "/1",
            "/2",
            "#top",
            "?utm_source=x",
            "?a=1&b=2",
            "?b=2&a=1",
            "?a=2&b=2",
            "?a=2&amp;b=2",
            ";jsessionid=1",
            "/X",
            "/x");
    return random
        .ints(count, 0, pages)
        .mapToObj(
            n ->
                random.nextInt(5) == 0
                    ? "https://trap.example/?day=" + random.nextInt(count)
                    : starts.get(random.nextInt(starts.size()))
                        + "h"
                        + (n + random.nextInt(9) / 8) % 50
                        + ".example/p"
                        + n
                        + ends.get(random.nextInt(ends.size())))
        .toList();
  }

  private static long distinct(List<String> urls, UrlRules rules) {
    UrlNormalizer keys = new UrlNormalizer(rules);
    return urls.stream().map(keys::key).distinct().count();
  }
}
