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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("4,", "4,\\N").replace("5,", "5,\\N"),
        CLEAN.replace("4,", "4,NULL").replace("5,", "5,NULL"),
        CLEAN.replace("4,", "4,#N/A").replace("5,", "5,#N/A"),
        CLEAN.replace("4,", "4,N/A").replace("5,", "5,N/A"),
        CLEAN.replace("4,", "4,-").replace("5,", "5,-"),
        CLEAN.replace("4,", "4,None").replace("5,", "5,None"),
        CLEAN.replace("4,", "4,nan").replace("5,", "5,nan"),
        CLEAN.replace("4,", "4,#NAME?").replace("5,", "5,#NAME?"),
        "# A feed, \"daily\n# Terms: http://c/, url\n#\n" + CLEAN,
        "# Terms: http://c/\n# " + CLEAN,
        "#" + CLEAN.replace("url\n", "url\n# more\n"),
        "#fields\t" + CLEAN.replace(',', '\t').replace("url\n", "url\n#types\tint\tstring\n"),
        "Crawl of http://c/\nMonday\n" + CLEAN,
        "Site,http://c/\n" + CLEAN.replace("\n", ",x\n"),
        CLEAN.replace("n,url", "#,url"),
        CLEAN.replace("/\n", "/,,\n"),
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

  @ParameterizedTest
  @ValueSource(strings = {"URL,https://a/\n", "URL,All\n", "URL,All,\nDate,2024,\n"})
  void aTitleThatHoldsTheKeysNameIsNoHeader(String title) throws IOException {
    String table = title + "Status,URL\n200,https://a/1\n200,https://a/2\n";
    assertThat(outputOf(reading("t.csv", table + "301,https://a/1\n").key("url"))).isEqualTo(table);
  }

  @Test
  void ofColumnsWithOneNameNoneIsGuessed() throws IOException {
    assertThatThrownBy(() -> outputOf(reading("t.csv", "url,url\na,b\n").key("url")))
        .hasMessageContaining("several columns are named 'url'");
    assertThat(outputOf(reading("t.csv", "url,URL\na,b\n").key("URL").printKey(true)))
        .isEqualTo("b\n");
  }

  @Test
  void aBannerStaysAroundTheHeaderThatItHolds() throws IOException {
    assertThat(
            outputOf(
                reading("t.csv", "# Feed\n# \"id\", \"url\"\n#\n1,http://a/\n1,http://b/\n# End\n")
                    .key("id")
                    .count(true)))
        .isEqualTo("# Feed\n# count,\"id\", \"url\"\n#\n2,1,http://a/\n1,# End\n");
    for (String top : List.of("# Feed\n", "Links\n", "#1,http://a/\n")) {
      assertThat(outputOf(reading("t.csv", top + "1,http://a/\n2,http://a/\n").key("2")))
          .isEqualTo(top.contains("//") ? top : top + "1,http://a/\n");
    }
  }

  @Test
  void aRunOfSpacesIsOneSeparator() throws IOException {
    assertThat(
            outputOf(
                reading("log", " 1   200 http://a/\n22 4 http://b/  \n3  4\n")
                    .format(Format.TSV)
                    .delimiter(' ')
                    .key("3")
                    .addKey(true)))
        .isEqualTo("http://a/  1   200 http://a/\nhttp://b/ 22 4 http://b/  \n- 3  4\n");
  }

  @Test
  void aLaterPartMayBeEmptyOrAFillerButNotNullOrMissing() throws IOException {
    String merged = "/a,\n/a,-\n/a,N/A\n";
    String kept = "/a,NULL\n/a\nword,\n-,x\n";
    assertThat(outputOf(reading("t.csv", "u,t\n" + (merged + kept).repeat(2)).key("u").key("t")))
        .isEqualTo("u,t\n" + merged + kept + kept);
    String json = "{\"u\":\"/a\",\"t\":null}\n{\"u\":\"/a\"}\n";
    String empty = "{\"u\":\"/a\",\"t\":\"\"}\n";
    assertThat(outputOf(reading("t", (empty + json).repeat(2)).key("u").key("t")))
        .isEqualTo(empty + json + json);
  }

  @Test
  void anEmptyExtraCellIsAFaultUnlessTheFirstRowHasItOrNothingFollowsTheKey() throws IOException {
    assertThatThrownBy(() -> outputOf(reading("t.csv", "u,t,n\n/a,x,\n/@1,2,y,\n").key("u")))
        .hasMessageContainingAll("line 3", "more cells");
    for (String rows : List.of("/a,x,,\n/b,y,,\n", "/a,x,\n/b,,,\n")) {
      assertThat(outputOf(reading("t.csv", "u,t,n\n" + rows).key("u"))).endsWith(rows);
    }
  }

  @Test
  void aPlainListNamedCsvIsNotCutAtItsCommas() throws IOException {
    String list = "http://a/u=1,20\nhttp://a/u=1,30\nhttp://b/\n";
    assertThatThrownBy(() -> outputOf(reading("t.csv", list).key("1").lenient(true)))
        .hasMessageContainingAll("line 3", "--format lines");
    assertThat(outputOf(reading("t.csv", list).key("1").delimiter(','))).hasLineCount(2);
  }

  @Test
  void aStrayQuoteAfterTheKeyCostsALenientJobNoKey() throws IOException {
    String rows =
        "/a,\"The \"N\" club\"\n/b,\"The \"N, Inc\" club\"\n/d?x=1,2,\"a \"b\"\"\n/c,\"open, and so on\n";
    assertThat(outputOf(reading("t.csv", "u,t\n" + rows).key("u").lenient(true).printKey(true)))
        .isEqualTo("/a\n/b\n/c\n");
  }

  @ParameterizedTest
  @CsvSource({"adress,Address", "URL,Final URL"})
  void aWrongKeyGetsTheNearestName(String key, String meant) {
    for (JobBuilder job :
        List.of(
            reading("t.csv", "Address,Final URL\n/a,/b\n"),
            reading("t", "{\"Address\":1,\"Final URL\":2}"))) {
      assertThatThrownBy(() -> outputOf(job.key(key)))
          .hasMessageContaining("did you mean '" + meant + "'?");
    }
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
        .isEqualTo("x\t y\tz\nx\ty\t z\n");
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
    assertThatThrownBy(() -> outputOf(reading("a.csv", CLEAN).input(Fixtures.text("b.txt", "a"))))
        .isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> outputOf(reading("a.txt", "https://a/,1\n").key("url")))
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
            "NaN",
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
        .hasMessage("t.jsonl: no record has the key 'u'; the fields are: a");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "a").key("u").exclude(Fixtures.text("x.jsonl", "{\"a\":1}"))))
        .hasMessage("x.jsonl: no record has the key 'u'; the fields are: a");
  }

  @Test
  void eachInputMustHaveTheFieldUnlessTheJobIsLenient() throws IOException {
    Function<String, JobBuilder> job =
        second -> reading("0.jsonl", "{\"u\":1}").input(Fixtures.text("1.jsonl", second)).key("u");
    assertThatThrownBy(() -> outputOf(job.apply("{\"link\":1}")))
        .hasMessage("1.jsonl: no record has the key 'u'; the fields are: link");
    assertThat(outputOf(job.apply("{\"link\":1}").lenient(true))).hasLineCount(2);
    assertThat(outputOf(job.apply("{\"u\":null}"))).hasLineCount(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "t.csv|1,http://a/?x=1,2|more cells",
        "t.csv|\"5\" inch,http://a/|text follows",
        "t.csv|a\\,b,|--escape",
        "t.tsv|~\"a\tb\"\t~|--delimiter tab",
        "t.csv|\"55\\\", black\",http://a/|--escape",
        "t.csv|\"say \\\"hi\\\" now\",http://a/|--escape",
        "t.tsv|\"a\tb\"\thttp://a/|--delimiter tab"
      })
  void aRowThatCannotBeTrustedGivesNoKey(String name, String row, String hint) throws IOException {
    String table =
        "n,url\n0,http://a/\n".replace(',', name.endsWith("tsv") ? '\t' : ',')
            + (row + "\n").repeat(2);
    assertThatThrownBy(() -> outputOf(reading(name, table).key("url")))
        .hasMessageStartingWith(name + ": line 3: ")
        .hasMessageContaining(hint);
    assertThat(outputOf(reading(name, table).key("url").lenient(true))).isEqualTo(table);
  }

  @Test
  void withNoHeaderARowIsNoWiderThanTheFirst() {
    assertThatThrownBy(
            () -> outputOf(reading("t.csv", "1,http://a/\n2,http://a/?x=1,2\n").key("2")))
        .hasMessageContainingAll("line 2", "first row");
  }

  @Test
  void theCsvOfSparkAndMySqlIsReadWithAnEscape() throws IOException {
    String table =
        "t,u\n\"55\\\", black\",\"a\\\"b\\\\\"\n\"two\\\nlines\",c\\,d\ne\\\nf,g\\\\h\nx,g\\h\nx,\\N\n";
    assertThat(outputOf(reading("t.csv", table).key("u").escape('\\').printKey(true)))
        .isEqualTo("a\"b\\\nc,d\ng\\\\h\ng\\h\n");
    assertThatThrownBy(() -> outputOf(reading("t.csv", "t,u\nC:\\,a\n").key("u").escape('\\')))
        .hasMessageContaining("line 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\t\"Home\nShop\"\n",
        "\"Home\nShop\"\ta\n",
        "Home\\\nShop\ta\n",
        "a\tHome\\\nShop\n"
      })
  void aTsvWhoseCellsSpanLinesIsRefusedEvenIfLenient(String row) throws IOException {
    String table = "u\tv\n" + row + row.replace("Home", "Blog").replace('a', 'b');
    for (JobBuilder job :
        List.of(reading("t.tsv", table), reading("t.tsv", table).key("u").lenient(true))) {
      assertThatThrownBy(() -> outputOf(job)).hasMessageContaining("--format csv --delimiter tab");
    }
    assertThat(
            outputOf(
                reading("t.tsv", table).format(Format.CSV).delimiter('\t').escape('\\').key("u")))
        .isEqualTo(table);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,example.com|1",
        "x,www.example.museum|1",
        "7,example.museum|1",
        "x,10.0.0.1|1",
        "x,example.co.uk/a|1",
        "120,/shoes|1",
        "rank,page.url|2",
        "user.id,file.name|2"
      })
  void aFirstRowWithAHostIsData(String row, int lines) throws IOException {
    assertThat(outputOf(reading("t.csv", row + "\n0" + row + "\n").key("2"))).hasLineCount(lines);
  }

  @Test
  void columnsMayDifferWhereRowsAreNotMixed(@TempDir Path folder) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "url,n\na,1\n");
    Files.writeString(folder.resolve("in/b.csv"), "n;url\n2;a\n3;b\n");
    Supplier<JobBuilder> job =
        () -> Job.builder().input(Input.file(folder.resolve("in"))).key("url");
    assertThat(outputOf(job.get().printKey(true))).isEqualTo("a\nb\n");
    UrlOnce.run(job.get().count(true).output(Output.directory(folder.resolve("out"))).build());
    assertThat(folder.resolve("out/b.csv")).hasContent("count;n;url\n1;3;b");
    assertThatThrownBy(() -> outputOf(job.get().printKey(true).duplicates(folder.resolve("d"))))
        .hasMessageContaining("different headers");
  }

  @Test
  void rowsKeepALineEndOfCrCrLf() throws IOException {
    assertThat(outputOf(reading("t.csv", "u,n\r\r\na,1\r\r\na,2\r\r\nb,3").key("u")))
        .isEqualTo("u,n\r\r\na,1\r\r\nb,3\r\r\n");
    assertThat(outputOf(reading("t.jsonl", "{}\r\r\n{}\r\r\n"))).isEqualTo("{}\r\r\n");
  }

  @Test
  void anyNameIsSoundJson() throws IOException {
    String line = "{\"" + "n".repeat(200_000) + "\":1,\"\\ud800\":2,\"\\u0075\":3}\n";
    assertThat(outputOf(reading("t.jsonl", line + line).key("u"))).isEqualTo(line);
  }

  @Test
  void theSeparatorOfLargeRowsIsFoundInTheLeastMemory() throws IOException {
    String rows =
        IntStream.range(0, 120)
            .mapToObj(
                n -> "http://a/" + n % 2 + ";x".repeat(1 + n) + "," + "y".repeat(100_000) + "\n")
            .collect(Collectors.joining());
    assertThat(outputOf(reading("t.csv", rows).key("2").memory(Size.mebibytes(128))))
        .isEqualTo(rows.substring(0, rows.indexOf('\n') + 1));
  }

  @Test
  void aTagBeforeAUrlIsARow() throws IOException {
    String rows = "#news,http://a/\n#dev,http://a/\n#ops,http://b/\n";
    assertThat(outputOf(reading("t.csv", rows).key("2")))
        .isEqualTo("#news,http://a/\n#ops,http://b/\n");
  }

  @Test
  void aLogsLaterCommentsHaveNoKey() throws IOException {
    String log = "#fields\tts\thost\n1\ta.example\n#close\t2024-01-01\n";
    assertThat(outputOf(reading("z.tsv", log + log).key("host").printKey(true)))
        .isEqualTo("a.example\n");
  }

  @Test
  void aSentenceInABannerIsNoHeader() throws IOException {
    String first = "# Updated May 30, 2024\nhttp://a/,1\n";
    JobBuilder job =
        reading("a.csv", first)
            .input(Fixtures.text("b.csv", "# Updated May 31, 2024\nhttp://b/,1\n"));
    assertThat(outputOf(job.key("1"))).isEqualTo(first + "http://b/,1\n");
  }
}
