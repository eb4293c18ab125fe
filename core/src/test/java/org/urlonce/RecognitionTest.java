package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a file's format is recognised: which files are refused, and which must not be. */
@Timeout(60)
class RecognitionTest {
  private static final String URLS = Fixtures.urls(300, 300);

  @TempDir Path folder;

  static Stream<Arguments> refused() throws IOException {
    byte[] noise = new byte[5000];
    new Random(1).nextBytes(noise);
    String binary = new String(noise, ISO_8859_1);
    return Stream.of(
        Arguments.of("lz4", "\4\"M\u0018" + binary),
        Arguments.of("snappy", "\u00ff\6\0\0sNaPpY" + URLS),
        Arguments.of(".Z", "\u001f\u009d\u0090" + URLS),
        Arguments.of("7z", "7z\u00bc\u00af'\u001c" + URLS),
        Arguments.of("tar", "urls" + "\0".repeat(253) + "ustar\0" + "\0".repeat(249) + URLS),
        Arguments.of(
            "not text", "urls" + "\0".repeat(508) + "https://example.com/\n" + "\0".repeat(9000)),
        Arguments.of("zlib", "x\u009c\u00cb(()"),
        Arguments.of("RTF", "{\\rtf1\\ansi\nhttps://example.com/\\\n}"),
        Arguments.of(
            "compressed twice",
            new String(
                Fixtures.pack(Compression.GZIP, Fixtures.pack(Compression.ZSTD, noise)),
                ISO_8859_1)),
        Arguments.of("not text", binary),
        Arguments.of("not text", "age-encryption.org/v1\n" + binary),
        Arguments.of("UTF-16", new String(URLS.getBytes(UTF_16LE), ISO_8859_1)),
        Arguments.of("UTF-16", new String("a\n".getBytes(UTF_16BE), ISO_8859_1)),
        Arguments.of("UTF-32", new String(URLS.getBytes("UTF-32LE"), ISO_8859_1)),
        Arguments.of("NUL", URLS.replace('\n', '\0')),
        Arguments.of("XML", "<?xml version=\"1.0\"?>\n<rss/>\n"),
        Arguments.of("XML", "<links>\n <link>a</link>\n <link>a</link>\n</links>\n"),
        Arguments.of("HTML", "<!DOCTYPE html>\n<title>Not found</title>\n"),
        Arguments.of("HTML", "<HTML>\r\n<p>Not found\r\n"),
        Arguments.of("JSON array", "[\n  {\n    \"url\": \"a\"\n  }\n]\n"),
        Arguments.of("JSON array", "[" + "\"https://example.com/\",".repeat(30_000) + "\"a\"]"),
        Arguments.of("JSON array", "[[\"original\"],\n[\"a\"]]\n"),
        Arguments.of("JSON document", "{\n  \"urls\": [\n" + "\"a\",\n".repeat(9000) + "\"a\"]}"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refused")
  void whatIsNotUnderstoodIsRefusedAsInputOrListAndLosesNothing(String what, String content)
      throws IOException {
    Path file = Files.writeString(folder.resolve("odd"), content, ISO_8859_1);
    MemoryHistory history = new MemoryHistory(UrlRules.BYTES, List.of());
    for (JobBuilder job :
        List.of(
            reading("odd", content).seen(history),
            reading("in", "a").exclude(Input.file(file)),
            reading("in", "a").intersect(Fixtures.text("odd", content)))) {
      assertThatThrownBy(() -> outputOf(job))
          .isInstanceOf(UrlOnceException.class)
          .hasMessageContainingAll("odd: this is ", what)
          .hasMessageNotContaining("\n");
    }
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    Job.builder().input(Input.file(file)).output(Output.file(file)).build()))
        .hasMessageContaining(what);
    assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(content);
    assertThat(history.committed).isEmpty();
    assertThat(outputOf(Job.builder().input(Input.file(file)).format(Format.RAW))).isNotEmpty();
    assertThat(outputOf(reading("in", "mine").exclude(Input.file(file)).listFormat(Format.LINES)))
        .isEqualTo("mine\n");
  }

  static Stream<String> plainLines() {
    return Stream.concat(
        Stream.of(
            "https://example.com/a\0b",
            "\0https://example.com/",
            "\0".repeat(5000) + "https://example.com/",
            "https://example.com/caf\u00e9",
            "\u001b[32mhttps://example.com/\u001b[0m",
            "https://example.com/\u0001200\u0001text",
            "[info] https://example.com/",
            "[1] https://example.com/",
            "[2024-01-01 10:00] https://example.com/",
            "[::1]:80/a",
            "[\"https://example.com/\", 200]",
            "[section]",
            "{host}/a",
            "{\"url\":\"a\"}",
            "<https://example.com/>",
            "<https://example.com/a> <https://example.com/b> \"c\" .",
            "<loc>https://example.com/</loc>",
            "<a href=\"https://example.com/\"><b>Home</b></a>",
            "<none>",
            "<!-- links -->",
            "WARC/index",
            "%PDF",
            "ustar".repeat(100)),
        Stream.of("Shift_JIS", "GBK", "KOI8-R", "ISO-2022-JP")
            .map(
                charset ->
                    new String(
                        "https://example.com/\u043f\u0443\u0442\u044c/\u65e5\u672c"
                            .getBytes(Charset.forName(charset)),
                        ISO_8859_1)));
  }

  @ParameterizedTest
  @MethodSource("plainLines")
  void anOddLineIsStillALine(String line) throws IOException {
    assertThat(outputOf(reading("list.br", line + "\n" + line + "\n" + URLS)))
        .isEqualTo(line + "\n" + URLS);
    assertThat(outputOf(reading("in", line + "\n" + line + "\n"))).isEqualTo(line + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.json", "a.jl", "a.txt", "a.csv", "standard input"})
  void withAKeyJsonIsKnownByItsContent(String name) throws IOException {
    assertThat(
            outputOf(
                reading("empty.json", "")
                    .input(Fixtures.text(name, "\n{\"u\":1,\"n\":1}\n{\"u\":1}"))
                    .key("u")))
        .isEqualTo("{\"u\":1,\"n\":1}\n");
  }

  @Test
  void aHeaderAboveUrlsShowsATableWhereTheJobNeedsTheUrl() throws IOException {
    String table = "url,n\nhttps://a/?utm_source=x,1\nhttps://a/?utm_source=x,2\n";
    assertThat(outputOf(reading("in", table))).isEqualTo(table);
    assertThat(outputOf(reading("in", table).key("url")))
        .isEqualTo("url,n\nhttps://a/?utm_source=x,1\n");
    for (JobBuilder job :
        List.of(
            reading("in", table).rules(UrlRules.BYTES.ignoring(Ignore.TRACKING)),
            reading("in", "Report\nof https://a/\n\n" + table).rules(UrlRules.NORMALIZE),
            reading("in", "# " + table).rules(UrlRules.NORMALIZE),
            reading("in", table).exclude(Fixtures.text("list", "https://a/")))) {
      assertThatThrownBy(() -> outputOf(job)).hasMessageContainingAll("--key", "url, n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", " \r\n\r\n", "# old\n", "\n#\n# see https://a/, \"or\n\n"})
  void blankLinesAndCommentsOnTopDoNotCount(String top) throws IOException {
    for (String content :
        List.of(
            "url,n\nhttps://a/,1\n",
            "{\"url\":\"https://a/\"}\n",
            " CDX N b a\na)/ 1 https://a/\n",
            "a)/ 20240101000000 {\"url\": \"https://a/\"}\n")) {
      assertThat(outputOf(reading("in", top + content).key("url").printKey(true)))
          .isEqualTo("https://a/\n");
      assertThat(outputOf(reading("in", top + content).key("url")))
          .isEqualTo(top.replaceAll("(?m)^\\s*\n", "") + content);
      assertThat(
              outputOf(
                  reading("in", "https://a/")
                      .key("url")
                      .exclude(Fixtures.text("list", top + content))))
          .isEmpty();
    }
    for (String content :
        List.of(
            "<urlset><url><loc>https://a/</loc></url></urlset>",
            "WARC/1.1\nWARC-Target-URI: https://a/\nContent-Length: 0\n\n\n")) {
      assertThat(outputOf(reading("in", top + content))).isEqualTo("https://a/\n");
    }
    assertThatThrownBy(() -> outputOf(reading("in", top + "[\n1\n]")))
        .hasMessageContaining("JSON array");
  }

  @Test
  void aJsonDocumentIsRefusedOnOneLineWhereItsNameSaysSo() throws IOException {
    String json = "{\"url\":\"https://a/\"}\n";
    for (JobBuilder job :
        List.of(reading("a.HAR", json + json).key("url"), reading("a.json", json + "\n"))) {
      assertThatThrownBy(() -> outputOf(job)).hasMessageContaining("one JSON document");
    }
    for (JobBuilder job :
        List.of(
            reading("a.json", json + json),
            reading("a.json", json).key("url"),
            reading("a.har", json).format(Format.JSONL),
            reading("a.jsonl", json))) {
      assertThat(outputOf(job)).isEqualTo(json);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "a.csv~u,n~csv txt~jsonl tsv ndjson.gz",
        "a.csv~u\tn~csv tsv~jsonl",
        "a.tsv~u\tn~tsv~csv jsonl",
        "a.csv~https://a/~csv tsv~jsonl",
        "a~https://a/~csv tsv json~jsonl",
        "a~{\"u\":1}~jsonl~csv tsv",
        "a.jsonl~{}~ndjson~csv"
      })
  void anOutputsNameIsNoLie(String input, String line, String allowed, String refused)
      throws IOException {
    for (String ending : (allowed + " " + refused).split(" ", -1)) {
      Path out = folder.resolve("out." + ending);
      Throwable failure =
          catchThrowable(() -> UrlOnce.run(reading(input, line).output(Output.file(out)).build()));
      assertThat(failure instanceof UsageException)
          .as(ending)
          .isEqualTo(List.of(refused.split(" ")).contains(ending))
          .isNotEqualTo(Files.exists(out));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Delta,_delta_log/0.json",
    "Hudi,.hoodie/hoodie.properties",
    "Iceberg,metadata/v1.metadata.json"
  })
  void aFolderThatHoldsDeletedRowsIsRefused(String format, String log) throws IOException {
    Path rows = folder.resolve("data/lang=en");
    for (Path file :
        List.of(folder.resolve(log), rows.resolve("0.parquet"), rows.resolve("1.parquet"))) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, "a");
    }
    Supplier<JobBuilder> one =
        () -> Job.builder().format(Format.LINES).input(Input.file(rows.resolve("0.parquet")));
    for (JobBuilder job :
        List.of(
            Job.builder().input(Input.file(folder)).glob("*.parquet"),
            Job.builder().input(Input.file(rows)),
            reading("in", "a").exclude(Input.file(folder)),
            one.get().input(Input.file(rows.resolve("1.parquet"))))) {
      assertThatThrownBy(() -> outputOf(job)).hasMessageContainingAll(folder + ": ", format);
    }
    assertThat(outputOf(one.get())).isEqualTo("a\n");
  }

  @Test
  void aFolderThatHoldsAColumnIsKeptBelowTheNamedDirectory() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("in=1/all/crawl=1/lang=en")).resolve("a"), "a");
    UrlOnce.run(
        Job.builder()
            .input(Input.file(folder.resolve("in=1")))
            .output(Output.directory(folder.resolve("out")))
            .build());
    assertThat(folder.resolve("out/crawl=1/lang=en/a")).hasContent("a");
  }

  @Test
  void aSitemapThatWasCopiedFromABrowserIsRefused() {
    assertThatThrownBy(() -> outputOf(reading("in", "This XML file has no style.\n<urlset>\n")))
        .hasMessageContaining("as a browser shows it");
  }

  @Test
  void jsonWithNoKeyIsWholeLinesToWhichNoRuleApplies() throws IOException {
    String json = "{\"url\":\"a\",\"meta\":{\"n\":1}}\n";
    assertThat(outputOf(reading("a.json", json + "{}\n").exclude(Fixtures.text("b", json))))
        .isEqualTo("{}\n");
    for (String top : List.of("", "cut\"}\n")) {
      assertThatThrownBy(() -> outputOf(reading("x", top + json).rules(UrlRules.NORMALIZE)))
          .isInstanceOf(UsageException.class)
          .hasMessageContainingAll("x: ", "--key");
    }
  }

  @Test
  void bookkeepingIsSkippedAndPatternsPickAmongTheInputs() throws IOException {
    for (String name :
        List.of(
            "part-0.txt",
            "notes.md",
            "part-0.txt.crc",
            "part-3.txt._COPYING_",
            "_committed_12",
            "_started_12",
            "_metadata",
            "_temporary/0/part-1.txt",
            "_spark_metadata/0",
            "sub/part-2.txt")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
    Supplier<JobBuilder> job = () -> Job.builder().input(Input.file(folder));
    assertThat(outputOf(job.get())).isEqualTo("notes.md\npart-0.txt\nsub/part-2.txt\n");
    assertThat(outputOf(job.get().glob("part-*").glob("*.csv")))
        .isEqualTo("part-0.txt\nsub/part-2.txt\n");
    assertThat(
            outputOf(
                job.get()
                    .glob("*.md")
                    .input(Fixtures.text("more", "part-0.txt"))
                    .exclude(Input.file(folder))))
        .isEmpty();
    assertThatThrownBy(() -> outputOf(job.get().glob("*.csv")))
        .hasMessageContaining("no file matches");
    for (JobBuilder wrong :
        List.of(job.get().glob("[a"), job.get().glob("sub/*"), reading("in", "a").glob("*"))) {
      assertThatThrownBy(() -> outputOf(wrong))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("--glob");
    }
  }
}
