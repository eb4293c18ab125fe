package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keys in tables and JSON. */
class TableTest {
  private static final String CLEAN = "n,url\n1,http://a/\n2,http://b/\n3,http://a/\n4,\n5,\n";

  static Stream<String> asSpreadsheetsSaveIt() {
    return Stream.of(
        CLEAN,
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.replace("url", " URL ").replace(",h", " , h"),
        CLEAN.replaceAll("(?m)^(.*),(.*)$", "\"$1\",\"$2\""),
        CLEAN.replace("\n", "\n,\n\n\"\",\"\"\n"),
        "\n,\n" + CLEAN.strip(),
        "Crawl report\n\n" + CLEAN,
        "Crawl report;\n" + CLEAN.replace(',', ';'),
        "sep=|\n" + CLEAN.replace(',', '|'),
        "\u00ef\u00bb\u00bf" + CLEAN,
        new String(CLEAN.replace(',', '\t').getBytes(UTF_16), ISO_8859_1));
  }

  @ParameterizedTest
  @MethodSource("asSpreadsheetsSaveIt")
  void aSavedTableKeepsTheRowsOfTheCleanOne(String table) throws IOException {
    for (String key : List.of("url", "2")) {
      assertThat(outputOf(reading("t.CSV", table).key(key).printKey(true).count(true)))
          .isEqualTo("2\thttp://a/\n1\thttp://b/\n");
      assertThat(outputOf(reading("t.CSV", table).key(key)).replaceAll("\\D", ""))
          .isEqualTo("1245");
    }
  }

  @Test
  void whatStandsAboveTheHeaderStaysThereAndTheLastRowGetsTheFilesLineEnd() throws IOException {
    String table = new String("Title\r\nurl;n\r\nb;1\r\na;2".getBytes(UTF_16), ISO_8859_1);
    assertThat(outputOf(reading("t.csv", table).key("url").order(Order.KEY).count(true)))
        .isEqualTo("\u00ef\u00bb\u00bfTitle\r\ncount;url;n\r\n1;a;2\r\n1;b;1\r\n");
    assertThat(outputOf(reading("t.csv", "url,n").key("url"))).isEqualTo("url,n\n");
  }

  @Test
  void commasInTheOnlyColumnArePartOfTheUrl() throws IOException {
    String table = "url\nhttp://a/?x=1,2\nhttp://a/?x=1,3\n\"http://a/?x=1,2\"\n";
    assertThat(outputOf(reading("t.csv", table).rules(UrlRules.NORMALIZE)))
        .isEqualTo("url\nhttp://a/?x=1,2\nhttp://a/?x=1,3\n");
  }

  @Test
  void withNoHeaderTheSeparatorIsTheOneThatAllRowsShare() throws IOException {
    assertThat(
            outputOf(
                reading("t.csv", "http://a/1,2,3;x\nhttp://a/1,4;y\n").key("1").printKey(true)))
        .isEqualTo("http://a/1,2,3\nhttp://a/1,4\n");
    assertThatThrownBy(() -> outputOf(reading("t.csv", "http://a/1,2;x\n").key("1")))
        .hasMessageContaining("--delimiter");
  }

  @Test
  void aNumberPastTheLastColumnMayBeAName() throws IOException {
    assertThat(outputOf(reading("t.csv", "u,2024\na,1\nb,1\n").key("2024")))
        .isEqualTo("u,2024\na,1\n");
  }

  @Test
  void quotesProtectNothingInTsv() throws IOException {
    assertThat(outputOf(reading("t.tsv", "u\tn\n\"a\t1\n\"a\t2\nb\"\t3\n").key("u")))
        .isEqualTo("u\tn\n\"a\t1\nb\"\t3\n");
    assertThat(
            outputOf(
                reading("x.cdx", "a 1 x\nb 2 x\nc 1 y\n")
                    .format(Format.TSV)
                    .delimiter(' ')
                    .noHeader(true)
                    .key("2")))
        .isEqualTo("a 1 x\nb 2 x\n");
  }

  @Test
  void thePartsOfACompoundKeyNeverRunTogether() throws IOException {
    String table = "a,b\nx\ty,z\nx,y\tz\nx,y\tz\nx,\nx,\n";
    assertThat(outputOf(reading("t.csv", table).key("a").key("b")))
        .isEqualTo("a,b\nx\ty,z\nx,y\tz\nx,\nx,\n");
    assertThat(outputOf(reading("t.csv", table).key("a").key("b").printKey(true)))
        .isEqualTo("x\ty\tz\nx\ty\tz\n");
  }

  @Test
  void anUnclosedQuoteNamesItsLineOrWithLenientSpoilsOnlyThat() throws IOException {
    String table = "u,n\na,\"two\nlines\"\nb,\"open\nc,1\nc,\"2\"\n";
    assertThatThrownBy(() -> outputOf(reading("t.csv", table).key("u")))
        .hasMessageStartingWith("t.csv: line 4: a quote is not closed");
    assertThat(outputOf(reading("t.csv", table).key("u").lenient(true)))
        .isEqualTo("u,n\na,\"two\nlines\"\nb,\"open\nc,1\n");
  }

  @Test
  void mistakesListTheColumns() {
    assertThatThrownBy(() -> outputOf(reading("t.csv", "Title\n" + CLEAN).key("href")))
        .isInstanceOf(UrlOnceException.class)
        .hasMessage("t.csv: no column 'href'; the columns are: n, url");
    assertThatThrownBy(() -> outputOf(reading("t.csv", CLEAN).key("3")))
        .hasMessageContaining("n, url");
    assertThatThrownBy(() -> outputOf(reading("t.csv", CLEAN).rules(UrlRules.NORMALIZE)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("n, url");
    assertThatThrownBy(
            () -> outputOf(reading("t.jsonl", "{\"a\":{},\"b\":1}").rules(UrlRules.NORMALIZE)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("a, b");
    assertThatThrownBy(
            () -> outputOf(reading("a.csv", CLEAN).input(Fixtures.text("b.csv", "url,n\n"))))
        .hasMessageContainingAll("a.csv", "b.csv", "headers");
    assertThatThrownBy(() -> outputOf(reading("a.csv", CLEAN).input(Fixtures.text("b.txt", ""))))
        .isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> outputOf(reading("a.txt", CLEAN).key("url")))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("--format");
  }

  @Test
  void aWrongHeaderInALaterFileIsFoundBeforeAnythingIsWritten(@TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("a.csv"), CLEAN);
    Files.writeString(folder.resolve("b.csv"), "url,n\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Job job =
        Job.builder()
            .input(Input.file(folder))
            .threads(1)
            .output(Output.stream("out", out))
            .build();
    assertThatThrownBy(() -> UrlOnce.run(job)).hasMessageContaining("different headers");
    assertThat(out.size()).isZero();
  }

  @Test
  void jsonKeysAreUnescapedAndStayDistinctWhateverTheirBytes() throws IOException {
    List<String> values =
        List.of(
            "\"\\u00e9\\/\"",
            "\" \u00c3\u00a9/ \"",
            "\"\\ud83d\\ude00\"",
            "\"\\ud800\"",
            "\"\\ud801\"",
            "\"\u00e9\"",
            "\"\u00e8\"",
            "12 ",
            "null",
            "[]",
            "\"\"");
    String lines =
        values.stream()
            .map(value -> "{\"u\":0,\"m\": {\"u\" : " + value + "}}\n")
            .collect(Collectors.joining());
    assertThat(outputOf(reading("t.ndjson", lines).key("m.u").printKey(true)))
        .isEqualTo(
            "\u00c3\u00a9/\n\u00f0\u009f\u0098\u0080\n\u00ed\u00a0\u0080\n\u00ed\u00a0\u0081\n\u00e9\n\u00e8\n12\n");
    assertThat(outputOf(reading("t.jsonl", "{\"m.u\":\"a\"}\r\n{\"m.u\":\"b\"}").key("m.u")))
        .isEqualTo("{\"m.u\":\"a\"}\r\n{\"m.u\":\"b\"}\r\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"u\":|broken JSON",
        "[{\"u\":1}]|JSON array",
        "{}{}|more follows",
        "7|not a JSON object"
      })
  void theFirstBadLineOfJsonIsNamed(String bad, String problem) throws IOException {
    String lines = "{\"u\":1}\n\n".repeat(500) + (bad + "\n").repeat(500);
    assertThatThrownBy(
            () ->
                outputOf(reading("t.jsonl", lines).key("u").memory(Size.kibibytes(256)).threads(4)))
        .hasMessageStartingWith("t.jsonl: line 1001: ")
        .hasMessageContaining(problem);
    assertThat(outputOf(reading("t.jsonl", lines).key("u").lenient(true))).hasLineCount(501);
  }

  @Test
  void aKeyThatNoRecordHasIsAnErrorAlsoInAList() {
    assertThatThrownBy(() -> outputOf(reading("t.jsonl", "{\"a\":1}").key("u")))
        .hasMessage("t.jsonl: no record has the key 'u'");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "a").key("u").exclude(Fixtures.text("x.jsonl", "{\"a\":1}"))))
        .hasMessage("x.jsonl: no record has the key 'u'");
  }
}
