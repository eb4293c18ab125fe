package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests of sites, surviving records and added keys that the model test does not cover: refusals,
 * limits and fixed values.
 */
@Timeout(60)
class SiteTest {
  @TempDir Path folder;

  @Test
  void tooManyHostsAreRefusedWithAMemoryThatIsEnough() throws IOException {
    Input hosts =
        Input.file(
            Files.write(
                folder.resolve("hosts"),
                IntStream.range(0, 100_000).mapToObj(n -> "h" + n + ".example").toList()));
    Supplier<JobBuilder> job =
        () -> reading("in", "http://h99999.example/\nb\n").excludeHosts(hosts);
    String refusal =
        catchThrowable(() -> outputOf(job.get().memory(Size.mebibytes(1)))).getMessage();
    assertThat(
            outputOf(job.get().memory(Size.parse(refusal.replaceFirst(".* need --memory ", "")))))
        .isEqualTo("b\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(", "a(?=b)", "(a)\\1", "", "((a{1000}){1000}){1000}", "(?:[a)]{100}){100}"})
  void aBadPatternIsAUsageError(String pattern) {
    assertThatThrownBy(() -> outputOf(reading("in", "a").skip(pattern)))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("--skip");
  }

  @Test
  void aPatternOfManyUnicodeClassesIsRefusedWithAMemoryThatIsEnough() throws IOException {
    Supplier<JobBuilder> job = () -> reading("in", "ab\n1\n").match("^\\pL{1,12}$");
    String refusal =
        catchThrowable(() -> outputOf(job.get().memory(Size.mebibytes(1)))).getMessage();
    assertThat(
            outputOf(job.get().memory(Size.parse(refusal.replaceFirst(".* need --memory ", "")))))
        .isEqualTo("ab\n");
  }

  @Test
  void aNameWithWwwStillMatchesWhenTheRulesTakeThatOff() throws IOException {
    assertThat(
            outputOf(
                reading("in", "https://www.a.com/1\nhttps://a.com/2\nhttps://shop.a.com/\n")
                    .rules(UrlRules.BYTES.ignoring(Ignore.WWW))
                    .excludeHosts(Fixtures.text("hosts", "www.a.com"))))
        .isEqualTo("https://shop.a.com/\n");
    assertThat(
            outputOf(
                reading("in", "https://www.a.com/1\nhttps://b.com/\n")
                    .rules(UrlRules.BYTES.ignoring(Ignore.WWW))
                    .by(By.HOST)
                    .exclude(Fixtures.text("list", "www.a.com"))))
        .isEqualTo("https://b.com/\n");
  }

  @Test
  void aPatternSeesPastBytesThatAreNotUtf8() throws IOException {
    assertThat(outputOf(reading("in", "http://a/caf\u00e9.pdf\nb\n").skip("(pdf|jpg)$")))
        .isEqualTo("b\n");
  }

  @Test
  void aPatternThatNoKeyCanMatchIsRefused() {
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "a").rules(UrlRules.BYTES.ignoring(Ignore.WWW)).skip("café")))
        .hasMessageContaining("a key is ASCII");
  }

  @Test
  void aColumnWithNoHostAtAllIsTheWrongOne() throws IOException {
    Supplier<JobBuilder> job = () -> reading("t.csv", "id,url\n1,https://a.com/\n").key("id");
    for (JobBuilder bySite :
        List.of(
            job.get().by(By.HOST),
            job.get().key("url").onlyHosts(Fixtures.text("hosts", "a.com")),
            job.get().excludeHosts(Fixtures.text("hosts", "a.com")))) {
      assertThatThrownBy(() -> outputOf(bySite))
          .hasMessageContaining("no value of 'id' has a host");
    }
    assertThat(outputOf(job.get().by(By.HOST).lenient(true))).contains("a.com");
  }

  @Test
  void aListWithNoHostAtAllIsNoListOfUrls() throws IOException {
    String log = "31/Dec/2024 GET https://a.com/ 200\n";
    Input hosts = Input.file(Files.writeString(folder.resolve("hosts"), "a.com"));
    for (JobBuilder bySite :
        List.of(
            reading("log", log).by(By.HOST).printKey(true),
            reading("log", log).onlyHosts(hosts),
            reading("log", log).excludeHosts(hosts))) {
      assertThatThrownBy(() -> outputOf(bySite)).hasMessageContaining("log: no line has a host");
    }
    assertThat(outputOf(reading("log", log).excludeHosts(hosts).lenient(true))).isEqualTo(log);
    assertThat(outputOf(reading("log", log + "https://a.com/").excludeHosts(hosts))).isEqualTo(log);
    assertThat(outputOf(reading("log", "").excludeHosts(hosts))).isEmpty();
  }

  @Test
  void noPatternHangs() throws IOException {
    String line = "a".repeat(50_000) + "\n";
    assertThat(outputOf(reading("in", line).skip("(a*)*b").skip("^(a|aa)+$b").skip("(.*a){20}b")))
        .isEqualTo(line);
    assertThat(outputOf(reading("in", "a\n\u00c3\u00a9\n").match("(?i)[\\x{a1}-\\x{ffff}]")))
        .isEqualTo("\u00c3\u00a9\n");
  }

  @Test
  void aPatternWithMoreStatesThanItsMemoryHoldsStillMatches() throws IOException {
    Random random = new Random(1);
    List<String> lines =
        Stream.generate(() -> Long.toBinaryString(random.nextLong())).limit(2000).toList();
    assertThat(
            outputOf(
                    reading("in", String.join("\n", lines))
                        .match("1[01]{20}$")
                        .memory(Size.mebibytes(1)))
                .lines())
        .containsExactlyElementsOf(
            lines.stream().filter(line -> line.charAt(line.length() - 21) == '1').toList());
  }

  @Test
  void whiteSpaceEndsAHostAndNoRuleReachesPastATab() throws IOException {
    assertThat(
            outputOf(
                reading("in", "https://a.example\tTitle\nb.example [200]\n")
                    .by(By.HOST)
                    .printKey(true)))
        .isEqualTo("a.example\nb.example\n");
    assertThat(
            outputOf(
                reading(
                        "in",
                        "HTTP://a/1\t23\nhttp://a/12\t3\nhttp://a/1#x\t23\nhttp://a/1#x\t24\n")
                    .rules(UrlRules.BYTES.ignoring(Ignore.FRAGMENT))
                    .printKey(true)))
        .isEqualTo("http://a/1\t23\nhttp://a/12\t3\nhttp://a/1\t24\n");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "a").by(By.HOST).rules(UrlRules.BYTES.ignoring(Ignore.HOST))))
        .isInstanceOf(UsageException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "9%,10.5%",
    "0.1,11 %",
    "1e300,inf",
    "-Infinity,-1e300",
    "2024-05-31,infinity",
    "2024-05-31T11:59Z,20240531T120000Z",
    "20240531T1300+0200,2024-05-31T12:00:00Z",
    "N/A,-5"
  })
  void sharesTimesAndInfinitiesRank(String less, String more) throws IOException {
    assertThat(
            outputOf(
                reading("t.csv", "url,n\na," + less + "\na," + more + "\n")
                    .key("url")
                    .keep(Keep.max("n"))))
        .isEqualTo("url,n\na," + more + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b)/ %s {\"url\": \"u\"}\n", "a,b)/ %s u text/html 200 A\n"})
  void aCapturesTimeIsATimeOfAnyLength(String line) throws IOException {
    String index =
        Stream.of("20200101000000123", "20240101000000", "202402", "20010000000000")
            .map(line::formatted)
            .collect(Collectors.joining());
    assertThat(outputOf(reading("in", index).key("url").keep(Keep.max("timestamp"))))
        .isEqualTo(line.formatted("202402"));
  }

  @Test
  void aValueThatCannotBeComparedIsNamedWhereverTheChunksEnd() {
    String numbers = "url,at\n" + "a,1\n".repeat(999);
    for (int kibibytes : new int[] {16, 17_000}) {
      for (int more = 0; more < 16; more++) {
        JobBuilder job =
            reading("t.csv", numbers + "a,\n".repeat(more) + "b,2024-01-01\n")
                .key("url")
                .keep(Keep.max("at"))
                .memory(Size.kibibytes(kibibytes));
        assertThatThrownBy(() -> outputOf(job))
            .hasMessageStartingWith(
                "t.csv: line " + (1001 + more) + ": '2024-01-01' cannot be compared with '1'");
      }
    }
    assertThatThrownBy(
            () -> outputOf(reading("in", "{\"u\":1,\"at\":2}").key("u").keep(Keep.min("date"))))
        .hasMessageContainingAll("'date'", "u, at");
    assertThatThrownBy(() -> outputOf(reading("in", "a").keep(Keep.max("1"))))
        .isInstanceOf(UsageException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PARTITION", "SORT"})
  void neitherAKeysRecordsNorItsSurvivorsNeedFitTheMemory(Method method) throws IOException {
    IntFunction<String> row = n -> "a," + n * 7919L % 200_003 + "\n";
    JobBuilder job =
        reading(
            "t.csv",
            "url,n\n" + IntStream.range(0, 200_003).mapToObj(row).collect(Collectors.joining()));
    assertThat(
            outputOf(
                job.key("url")
                    .keep(Keep.min("n"))
                    .maxPerKey(100_000)
                    .count(true)
                    .method(method)
                    .memory(Size.kibibytes(200))))
        .isEqualTo(
            "count,url,n\n"
                + IntStream.range(0, 200_003)
                    .filter(n -> n * 7919L % 200_003 < 100_000)
                    .mapToObj(n -> "200003," + row.apply(n))
                    .collect(Collectors.joining()));
  }

  /** Users rely on which shard a host goes to, so that must never change. */
  @Test
  void aHostsShardIsFixed() throws IOException {
    UrlOnce.run(
        reading(
                "in",
                "http://example.com/a\nEXAMPLE.com:81\nhttps://example.org/\nhttps://a.example/\n/path\n")
            .output(Output.shards(folder.resolve("out"), 1000, Compression.NONE))
            .build());
    assertThat(
            Fixtures.names(folder.resolve("out")).stream()
                .filter(name -> folder.resolve("out").resolve(name).toFile().length() > 0))
        .containsExactly(
            "shard-00000.txt", "shard-00462.txt", "shard-00800.txt", "shard-00867.txt");
  }

  @Test
  void anAddedKeyStaysText() throws IOException {
    assertThat(outputOf(reading("t.tsv", "url\tn\n@a\t1\n\"=1\"\t2\n").key("url").addKey(true)))
        .isEqualTo("urlonce_key\turl\tn\n'@a\t@a\t1\n'\"=1\"\t\"=1\"\t2\n");
    assertThat(outputOf(reading("t.csv", "url\n+a,b\n").key("url").addKey(true)))
        .isEqualTo("urlonce_key,url\n\"'+a,b\",\"+a,b\"\n");
    assertThat(
            outputOf(
                reading("in", "{\"u\":1}\n { }\nbroken\n").key("u").lenient(true).addKey(true)))
        .isEqualTo("{\"urlonce_key\":\"1\",\"u\":1}\n {\"urlonce_key\":null }\nbroken\n");
    assertThatThrownBy(
            () -> outputOf(reading("t.csv", "urlonce_key,url\na,a\n").key("url").addKey(true)))
        .hasMessageContaining("already");
  }
}
