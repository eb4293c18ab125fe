package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeyKind;

/** A list that cannot match is refused, and no other is. */
@Timeout(60)
class ListCheckTest {
  private static final String URLS = "https://a.example/1\nhttps://a.example/2\n";

  /** Patterns for a key of each kind, in the order of the kinds, and last for a comment line. */
  private static final List<String> FORMS =
      List.of(
          "https://a.example/%d",
          "a.example/%d", "/%d", "https://a.example/%d [200]", "word%d", "# https://a.example/%d");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          URL ~ https://a.example/
          URL ~ HTTP://a.example
          URL ~ android-app://com.example/x
          URL ~ https://a.example/Annual Report 2024.pdf
          URL ~ https://a.example/@38.9,-77.0,12z
          URL ~ https://a.example/?ids=1,2
          URL ~ https://a.example/x;jsessionid=1
          URL ~ https://a.example/wiki/Washington,_D.C.
          URL ~ https://a.example/?a[]=1
          URL ~ https://web.archive.org/web/2020/https://a.example/
          HOST ~ a.example
          HOST ~ //a.example/x
          HOST ~ 192.0.2.7:80
          PATH ~ /
          PATH ~ /a?x=1
          TEXT ~ https://a.example/ [200] [Home]
          TEXT ~ https://a.example/%20[200]
          TEXT ~ https://a.example/ Home
          TEXT ~ https://a.example/a\t2
          TEXT ~ https://a.example/a,200,text/html
          TEXT ~ https://a.example/a|https://a.example/b.html
          TEXT ~ 1,a.example
          TEXT ~ ||a.example^
          TEXT ~ *.a.example
          TEXT ~ domain:a.example
          TEXT ~ "https://a.example/"
          TEXT ~ <https://a.example/>
          TEXT ~ {"u":"https:\\/\\/a.example"}
          TEXT ~ GET /a HTTP/1.1
          OTHER ~ url
          OTHER ~ page.html
          OTHER ~ 3.14
          OTHER ~ either / or
          """)
  void aKeyHasOneKind(KeyKind kind, String key) {
    assertThat(KeyKind.of(Slice.of(key.getBytes(UTF_8)))).isEqualTo(kind);
  }

  @Test
  void aListIsRefusedJustWhenThePlainRuleSaysSo() throws IOException {
    Random random = new Random(1);
    int refusals = 0;
    for (int run = 0; run < 600; run++) {
      List<int[]> input = draw(random);
      List<int[]> list = draw(random);
      boolean matches =
          list.stream()
              .anyMatch(
                  key -> key[0] < 4 && input.stream().anyMatch(other -> Arrays.equals(key, other)));
      boolean couldMatch =
          usual(list).stream().anyMatch(kind -> input.stream().anyMatch(key -> key[0] == kind));
      boolean isRefused =
          !matches && !couldMatch && !usual(list).isEmpty() && !usual(input).isEmpty();
      JobBuilder job =
          Job.builder()
              .input(source("in", text(input), random.nextBoolean()))
              .memory(Size.kibibytes(64))
              .threads(3)
              .method(
                  List.of(Method.AUTO, Method.PARTITION, Method.SORT, Method.SIEVE)
                      .get(random.nextInt(4)))
              .order(random.nextInt(4) == 0 ? Order.KEY : Order.INPUT);
      Input listed = source("list", text(list), random.nextBoolean());
      Throwable failure =
          catchThrowable(
              () -> outputOf(random.nextBoolean() ? job.exclude(listed) : job.intersect(listed)));
      assertThat(failure != null).as("run %d: %s", run, failure).isEqualTo(isRefused);
      refusals += isRefused ? 1 : 0;
    }
    assertThat(refusals).isBetween(60, 540);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "/1~--ignore host",
        "a.example~--exclude-hosts",
        "a.example/1~--ignore scheme",
        "https://a.example/1 [200] [Home]~--list-key",
        "2\thttps://a.example/1~--list-key",
        "{\"url\":\"https://a.example/1\"}~--list-key"
      })
  void theMessageShowsBothSidesAndWhatHelpsBeforeAnythingIsWritten(String key, String advice)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    MemoryHistory history = new MemoryHistory(UrlRules.BYTES, List.of());
    Supplier<JobBuilder> job =
        () ->
            Job.builder()
                .exclude(Fixtures.text("list", "\n# https://a.example/1\n" + key))
                .output(Output.stream("out", out));
    Input file = source("in", URLS, false);
    for (JobBuilder each : List.of(job.get().input(file), job.get().input(file).seen(history))) {
      assertThatThrownBy(() -> UrlOnce.run(each.build()))
          .isInstanceOf(UrlOnceException.class)
          .hasMessageStartingWith("list: ")
          .hasMessageContainingAll("'" + key + "'", "'https://a.example/1'", advice);
    }
    assertThat(out.size()).isZero();
    assertThat(history.committed).isEmpty();
    assertThat(outputOf(job.get().input(file).listFormat(Format.LINES))).isEqualTo(URLS);
    assertThat(Fixtures.noticesOf(job.get().input(file).lenient(true)))
        .singleElement()
        .asString()
        .contains(advice);
  }

  @Test
  void anInputOfFieldsIsToldToNameItsKey() {
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "{\"url\":\"https://a.example/1\"}\n")
                        .exclude(Fixtures.text("list", URLS))))
        .hasMessageContaining("with --key");
  }

  @Test
  void theRulesComeFirstAndFilteredKeysCount() throws IOException {
    assertThat(
            outputOf(
                reading("in", URLS)
                    .exclude(Fixtures.text("list", "/1"))
                    .rules(UrlRules.BYTES.ignoring(Ignore.HOST))))
        .isEqualTo("https://a.example/2\n");
    assertThat(
            outputOf(
                reading("in", URLS)
                    .exclude(Fixtures.text("list", "a.example/3"))
                    .rules(UrlRules.BYTES.ignoring(Ignore.SCHEME))))
        .isEqualTo(URLS);
    assertThat(
            outputOf(
                reading("in", "/x\n" + URLS).exclude(Fixtures.text("list", "/1")).match("^https")))
        .isEqualTo(URLS);
  }

  @Test
  void eachListIsCheckedByItselfAndADirectoryIsOne() throws IOException {
    Path lists = Files.createDirectory(folder.resolve("lists"));
    Input urls = Input.file(Files.writeString(lists.resolve("urls"), URLS));
    Input paths = Input.file(Files.writeString(lists.resolve("paths"), "/1\n"));
    assertThatThrownBy(() -> outputOf(reading("in", URLS).exclude(urls).exclude(paths)))
        .hasMessageContaining("paths: its keys cannot match");
    assertThat(Fixtures.noticesOf(reading("in", URLS).exclude(Input.file(lists))))
        .singleElement()
        .asString()
        .contains("paths: its keys cannot match");
  }

  @Test
  void anyNumberOfListsExclude() throws IOException {
    JobBuilder job =
        reading("in", Fixtures.urls(200, 200))
            .intersect(Fixtures.text("all", Fixtures.urls(200, 200)));
    Fixtures.urls(199, 199).lines().forEach(url -> job.exclude(Fixtures.text("list", url)));
    assertThat(outputOf(job)).hasLineCount(1);
  }

  /** Draws random keys. Each is a pair: an index into {@link #FORMS}, and a number to fill in. */
  private static List<int[]> draw(Random random) {
    int usual = random.nextInt(FORMS.size());
    int other = random.nextInt(FORMS.size());
    return Stream.generate(
            () -> new int[] {random.nextInt(8) == 0 ? other : usual, random.nextInt(40)})
        .limit(random.nextInt(60))
        .toList();
  }

  /** The most frequent kinds of key. Only the first four can be returned, so not plain words. */
  private static List<Integer> usual(List<int[]> keys) {
    long[] counts =
        IntStream.range(0, 5)
            .mapToLong(kind -> keys.stream().filter(key -> key[0] == kind).count())
            .toArray();
    long most = Arrays.stream(counts).max().orElseThrow();
    return IntStream.range(0, 4).filter(kind -> most > 0 && counts[kind] == most).boxed().toList();
  }

  private static String text(List<int[]> keys) {
    return keys.stream()
        .map(key -> FORMS.get(key[0]).formatted(key[1]) + "\n")
        .collect(Collectors.joining());
  }

  private Input source(String name, String content, boolean isPipe) throws IOException {
    return isPipe
        ? Fixtures.text(name, content)
        : Input.file(Files.writeString(folder.resolve(name), content));
  }

  @Test
  void aNamedCellMayBeAUrlWithASpace() throws IOException {
    String table = "url,n\nhttps://b.example/?q=red shoes,1\n";
    assertThat(
            Fixtures.outputOf(
                Fixtures.reading("t.csv", table).key("url").exclude(Fixtures.text("list", URLS))))
        .isEqualTo(table);
  }
}
