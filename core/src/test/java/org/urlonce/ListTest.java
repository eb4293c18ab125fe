package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.settings.StoreHooks;

/** Lists to exclude or intersect with: how they are recognised, checked, and read back. */
@Timeout(60)
class ListTest {
  private static final String A = "https://example.com/a?x=1,2";
  private static final String B = "https://example.com/b";
  private static final String JSON = "{\"url\":\"" + A + "\"}\n{\"url\":\"" + B + "\"}\n";

  @TempDir Path folder;

  static Stream<Arguments> inputs() {
    String rows = "\"" + A + "\",1\n" + B + ",2\n";
    return Stream.of(
        Arguments.of(Format.JSONL, "url", JSON),
        Arguments.of(Format.CSV, "url", "Report\n\nurl,n\n" + rows),
        Arguments.of(Format.CSV, "1", "url,n\n" + rows),
        Arguments.of(Format.CSV, "1", rows),
        Arguments.of(Format.CSV, "url", "url\n" + A + "\n"),
        Arguments.of(Format.TSV, "2", "1\t" + A + "\n2\t" + B + "\tmore\n"));
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void aFileLessItselfIsEmptyWhateverItIsCalled(Format format, String key, String content)
      throws IOException {
    Input file = Input.file(Files.writeString(folder.resolve("data.dat"), content));
    Input misnamed =
        Input.file(
            Files.writeString(
                folder.resolve(format == Format.TSV ? "data.csv" : "data.tsv"), content));
    Supplier<JobBuilder> job = () -> Job.builder().format(format).key(key).printKey(true);
    assertThat(outputOf(job.get().input(file))).startsWith(A + "\n");
    assertThat(outputOf(job.get().input(misnamed).exclude(misnamed))).isEmpty();
    assertThat(outputOf(job.get().input(file).exclude(Fixtures.text("pipe", content)))).isEmpty();
    assertThat(outputOf(job.get().input(Fixtures.text("pipe", content)).exclude(file))).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void aPlainListStaysOneBesideAnyInput(Format format, String key, String content)
      throws IOException {
    Input file = Input.file(Files.writeString(folder.resolve("data.dat"), content));
    String list = "https://example.com/other\n" + A + "\n";
    assertThat(
            outputOf(
                Job.builder()
                    .input(file)
                    .format(format)
                    .key(key)
                    .printKey(true)
                    .intersect(Fixtures.text("pipe", list))))
        .isEqualTo(A + "\n");
  }

  @Test
  void aListMayHaveAFormatAndAKeyOfItsOwn() throws IOException {
    String table = "n;Address\n1;" + A + "\n";
    assertThat(
            outputOf(
                reading("in", JSON)
                    .key("url")
                    .printKey(true)
                    .exclude(Fixtures.text("pipe", table))
                    .listKey("address")))
        .isEqualTo(B + "\n");
    assertThat(
            outputOf(
                reading("in", A + "\n" + B)
                    .exclude(Fixtures.text("x.jsonl", table))
                    .listKey("2")
                    .listFormat(Format.CSV)))
        .isEqualTo(B + "\n");
    for (JobBuilder wrong :
        List.of(
            reading("in", A).listKey("url"),
            reading("in", A).listKey("url").exclude(Fixtures.text("plain", B)))) {
      assertThatThrownBy(() -> outputOf(wrong))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("--list-key");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"href\":\"b\"}\n",
        "ut\"}\n{\"href\":\"b\"}\n",
        "href,n\nhttps://example.com/,1\n",
        "href,n\n/a,1\n"
      })
  void eachListMustHaveTheKeyBeforeAnythingIsWritten(String bad) throws IOException {
    Input table = Input.file(Files.writeString(folder.resolve("in.csv"), "url,n\n" + B + ",1\n"));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Job job =
        Job.builder()
            .input(table)
            .key("url")
            .lenient(true)
            .exclude(Fixtures.text("good", A))
            .exclude(Fixtures.text("bad", bad))
            .output(Output.stream("out", out))
            .build();
    assertThatThrownBy(() -> UrlOnce.run(job))
        .hasMessageStartingWith("bad: no ")
        .hasMessageContaining("href");
    assertThat(out.size()).isZero();
  }

  @Test
  void aTableInAPipeNeedsAKeyAsOneInAFileDoes() {
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", B)
                        .exclude(Fixtures.text("pipe", "Address\tStatus\n" + B + "\t200\n"))))
        .hasMessageContainingAll("pipe", "--key", "Address, Status");
  }

  @Test
  void aStoreIsNoListAndUrlsAreNoCompoundKeys() throws IOException {
    Files.writeString(folder.resolve(StoreHooks.MARKER), "format=1\n");
    assertThatThrownBy(() -> outputOf(reading("in", A).exclude(Input.file(folder))))
        .hasMessageContainingAll("--seen", "--dry-run");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("t.csv", "u,n\na,1\n")
                        .key("u")
                        .key("n")
                        .exclude(Fixtures.text("list", "a\n"))))
        .hasMessageContainingAll("list: ", "tabs");
  }

  @Test
  void printedKeysAreOneLineEachAndAreReadBackAsTheSameKeys() throws IOException {
    List<String> values =
        List.of(
            "a\\nb",
            "a\\r\\nb%0A",
            "\\ufeffa",
            "a\\tb",
            "%25\\n%20",
            "HTTP://Example.com/%0A",
            "http://[bad\\n");
    String records =
        values.stream()
            .map(value -> "{\"u\":\"" + value + "\",\"v\":\"HTTP://A.com\"}\n")
            .collect(Collectors.joining());
    for (UrlRules rules : List.of(UrlRules.BYTES, UrlRules.NORMALIZE)) {
      for (List<String> keys : List.of(List.of("u"), List.of("u", "v"))) {
        Function<String, JobBuilder> job =
            content ->
                keys.stream()
                    .reduce(reading("in", content).rules(rules), JobBuilder::key, (a, b) -> a);
        String printed = outputOf(job.apply(records).printKey(true));
        assertThat(printed).hasLineCount(values.size()).startsWith("a%0Ab");
        String other = "{\"u\":\"ab\",\"v\":\"HTTP://A.com\"}\n";
        assertThat(outputOf(job.apply(records + other).exclude(Fixtures.text("keys", printed))))
            .isEqualTo(other);
      }
    }
  }

  @Test
  void printedKeysWithEmptyPartsAreReadBack() throws IOException {
    String table = "u,a,b\n/1,,\n/1,,x\n/1,x,\n";
    Function<String, JobBuilder> job =
        content -> reading("t.csv", content).key("u").key("a").key("b").printKey(true);
    String printed = outputOf(job.apply(table));
    assertThat(printed).isEqualTo("/1\t\t\n/1\t\tx\n/1\tx\t\n");
    assertThat(
            outputOf(
                job.apply(table + "/1,x,x\n")
                    .exclude(Fixtures.text("keys", printed.replace("x\n", "x\t\n")))))
        .isEqualTo("/1\tx\tx\n");
  }

  @Test
  void keysThatPrintAlikeAreStillDistinct() throws IOException {
    String records = "{\"u\":\"a\\nb\"}\n{\"u\":\"a%0Ab\"}\n";
    assertThat(outputOf(reading("in", records).key("u"))).isEqualTo(records);
  }
}
