package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.format.archive.ArchiveFuzzer;

/** Sitemaps, WARC, CDX and CDXJ. */
@Timeout(60)
class ArchiveTest {
  private static final String CDXJ =
      "a)/ 20240101000000 {\"url\": \"http://a/\", \"digest\": \"%s\"}\n";
  private static final String LEGEND = " CDX N b a m s k\n";

  @TempDir Path folder;

  static String sitemap(String urls) {
    return "<?xml version=\"1.0\"?>\n<urlset>\n"
        + urls.replaceAll("(?m)^.+$", "<url><loc>$0</loc></url>")
        + "</urlset>\n";
  }

  static String warc(String urls) {
    return urls.replaceAll(
        "(?m)^(.+)\n",
        "WARC/1.0\r\nWARC-Target-URI: $1\r\nContent-Length: 10\r\n\r\nWARC/1.0\r\n\r\n\r\n");
  }

  static Stream<Arguments> sound() {
    return Stream.of(
        Arguments.of(
            "\n\n" + sitemap("a?x=1&amp;y=&#50;\n<![CDATA[b&c]]>\n \t d <!-- e -->\n"),
            "a?x=1&y=2\nb&c\nd\n"),
        Arguments.of(
            "<urlset><url><image:image><image:loc>i</image:loc></image:image><image:loc>j</image:loc><loc>\n a\n</loc>"
                + "<xhtml:link href='b'/></url><url><loc/></url><url><loc>c\nd</loc></url></urlset>",
            "a\nc%0Ad\n"),
        Arguments.of(
            "<s:sitemapindex xmlns:s='x'><s:sitemap><s:loc>a</s:loc></s:sitemap></s:sitemapindex>",
            "a\n"),
        Arguments.of(
            "<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>\u00e9</loc></url></urlset>",
            "\u00c3\u00a9\n"),
        Arguments.of(
            new String(
                sitemap("a\n").replace("?>", " encoding='UTF-16'?>").getBytes(UTF_16), ISO_8859_1),
            "a\n"),
        Arguments.of(
            "<!DOCTYPE urlset SYSTEM 'no-such.dtd'><urlset><url><loc>a</loc></url></urlset>",
            "a\n"),
        Arguments.of(sitemap("a&amp;b&amp;c\n".repeat(60_000)), "a&b&c\n"),
        Arguments.of("<urlset xmlns:s='x'><s:url><s:loc>a</s:loc></s:url></urlset>", "a\n"),
        Arguments.of("<urlset/>", ""),
        Arguments.of("<urlset xmlns='x'/>", ""),
        Arguments.of(warc("a\n").stripTrailing() + "\r\n\r\n", "a\n"),
        Arguments.of(warc("<a>\na\n\u00e9\n\u00e8\n"), "a\n\u00e9\n\u00e8\n"),
        Arguments.of(
            "WARC/1.1\nwarc-target-uri:\n a\ncontent-length: 0\n\n\n\n\nWARC/1.1\nContent-Length: 0\n\n\n\n",
            "a\n"));
  }

  @Test
  void aKeyIsRefusedWhereThereAreOnlyUrls() {
    for (String content : List.of(sitemap("a\n"), warc("a\n"))) {
      assertThatThrownBy(() -> outputOf(reading("in", content).key("url")))
          .isInstanceOf(UsageException.class)
          .hasMessageEndingWith("WARC, of which only the URLs are read");
    }
  }

  @ParameterizedTest
  @MethodSource("sound")
  void theUrlsComeOutAsAListFromAFileOrAPipePackedOrNot(String content, String urls)
      throws IOException {
    for (Compression compression : List.of(Compression.NONE, Compression.GZIP)) {
      byte[] bytes = Fixtures.pack(compression, content.getBytes(ISO_8859_1));
      Input file = Input.file(Files.write(folder.resolve("in"), bytes));
      Supplier<Input> pipe = () -> Input.stream("in", new ByteArrayInputStream(bytes));
      for (Method method : List.of(Method.AUTO, Method.SIEVE, Method.SORT)) {
        assertThat(
                outputOf(
                    Job.builder()
                        .input(file)
                        .input(pipe.get())
                        .input(Fixtures.text("list", "z"))
                        .method(method)))
            .isEqualTo(urls + "z\n");
      }
      assertThat(outputOf(reading("list", urls + "z").exclude(file))).isEqualTo("z\n");
      assertThat(outputOf(reading("list", urls + "z").intersect(pipe.get()))).isEqualTo(urls);
    }
  }

  @Test
  void neighboursWithOneTargetCountOnce() throws IOException {
    assertThat(outputOf(reading("in", warc("a\na\nb\na\n")).count(true))).isEqualTo("2\ta\n1\tb\n");
  }

  static Stream<String> damaged() {
    return Stream.of(
        sitemap("a&b\n"),
        sitemap("\u00e9\n"),
        sitemap("a<b/>c\n"),
        "<sitemapindex><sitemap>a</sitemap></sitemapindex>",
        "<urlset><url><loc>a</loc></url><url>http://b/</url></urlset>",
        sitemap("a\n").repeat(2),
        "<urlset><urlset><url><loc>a</loc></url></urlset></urlset>",
        "<urlset><url><loc>a</loc></url><loc>b</loc></urlset>",
        sitemap("x".repeat(2 << 20) + "\n"),
        "<urlset><!--" + "x".repeat(2 << 20) + "--></urlset>",
        "<!DOCTYPE urlset SYSTEM 'x.dtd'><urlset><url><loc>a&nbsp;</loc></url></urlset>",
        "<!DOCTYPE urlset [<!ENTITY x 'b'>]><urlset><url><loc>a&x;</loc></url></urlset>",
        "<?xml version='1.0' encoding='none'?><urlset></urlset>",
        warc("a\nb\n").replaceFirst("10", "3"),
        warc("a\n").replace("Content-Length", "Length"),
        warc("a\n") + "rest");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("damaged")
  void damageGetsOneLineAndNoOutput(String content) throws IOException {
    assertRefused(content);
  }

  @Test
  void everyCutIsNoticed() throws IOException {
    for (String whole : List.of(sitemap("a\nb\n").strip(), warc("a\n"))) {
      for (int length = whole.startsWith("<") ? 30 : 9; length < whole.length(); length++) {
        // A WARC record that lacks just the last of its two closing line ends is accepted.
        if (whole.startsWith("<") || length != whole.length() - 2) {
          assertRefused(whole.substring(0, length));
        }
      }
    }
  }

  @Test
  void aListNeverReplacesWhatItCameFromAndIsNamedAsOne() throws IOException {
    Path file =
        Files.write(
            folder.resolve("s.xml.gz"),
            Fixtures.pack(Compression.GZIP, sitemap("a\n").getBytes(UTF_8)));
    for (JobBuilder job :
        List.of(
            Job.builder().input(Input.file(file)), reading("in", "b").exclude(Input.file(file)))) {
      assertThatThrownBy(() -> UrlOnce.run(job.output(Output.file(file)).build()))
          .isInstanceOf(UsageException.class)
          .hasMessageMatching(".*(another format|plain text).*");
    }
    JobBuilder toXml =
        Job.builder().input(Input.file(file)).output(Output.file(folder.resolve("new.XML.gz")));
    assertThatThrownBy(() -> UrlOnce.run(toXml.build())).hasMessageContaining("plain text");
    UrlOnce.run(
        Job.builder()
            .input(Input.file(file))
            .output(Output.directory(folder.resolve("out")))
            .build());
    assertThat(folder.resolve("out/s.xml.gz.txt")).hasContent("a");
  }

  @Test
  void cdxFieldsHaveNamesByTheLegendOrByTheirPlace() throws IOException {
    String one = "a)/ 2024 http://a/ text/html 200 AA\r\n";
    String two = "a)/ 2025 http://a/ warc/revisit - AA\n";
    String none = "a)/ 2026 http://a/ text/html 200 -\n";
    assertThat(
            outputOf(
                reading("1.cdx", one + none + none)
                    .input(Fixtures.text("2.cdx", two))
                    .key("URLKEY")
                    .key("digest")))
        .isEqualTo(one + none + none);
    assertThat(
            outputOf(
                reading("in", LEGEND + one + LEGEND + two)
                    .input(Fixtures.text("more", LEGEND + none))
                    .key("timestamp")))
        .isEqualTo(LEGEND + one + two + none);
    assertThat(outputOf(reading("in", " CDX k a\nAA http://a/\n").key("url").printKey(true)))
        .isEqualTo("http://a/\n");
    assertThat(outputOf(reading("1.cdx", one + two).exclude(Fixtures.text("2.cdx", one))))
        .isEqualTo(two);
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", LEGEND + one + "a)/ 2024 http://a/ b text/html 200 AA\n")
                        .key("digest")))
        .hasMessageContaining("in: line 3: it has 7 fields");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", LEGEND + one).input(Fixtures.text("more", " CDX k a\nAA b\n"))))
        .hasMessageContaining("different legends");
    assertThatThrownBy(
            () -> outputOf(reading("in", "http://a/").exclude(Fixtures.text("1.cdx", one))))
        .hasMessageContainingAll("1.cdx", "--list-key");
  }

  @Test
  void cdxWithNoLegendIsKnownByItsFirstCapture() throws IOException {
    String capture = "com,a)/ 20240101000000 http://a.com/ text/html 200 AA 12\n";
    Supplier<JobBuilder> job =
        () -> reading("in", "http://a.com/\nb\n").exclude(Fixtures.text("wayback.txt", capture));
    assertThat(outputOf(job.get().key("url"))).isEqualTo("b\n");
    assertThatThrownBy(() -> outputOf(job.get()))
        .hasMessageContainingAll("wayback.txt", "--list-key");
    assertThat(outputOf(reading("in", capture + capture))).isEqualTo(capture);
  }

  @Test
  void cdxjHasTwoFieldsBeforeItsJsonAndKeepsItsNotesOnTop() throws IOException {
    Input first =
        Input.file(
            Files.writeString(
                folder.resolve("a"), "!meta 0 {}\n" + CDXJ.formatted("A") + CDXJ.formatted("-")));
    Input second =
        Input.file(
            Files.writeString(
                folder.resolve("b.cdx"),
                "!meta 0 {}\n!more\n" + CDXJ.formatted("A") + CDXJ.formatted("-")));
    assertThat(outputOf(Job.builder().input(first).input(second).key("urlkey").key("digest")))
        .isEqualTo("!meta 0 {}\n!more\n" + CDXJ.formatted("A") + CDXJ.formatted("-").repeat(2));
    assertThat(outputOf(Job.builder().input(first).key("timestamp").key("url").printKey(true)))
        .isEqualTo("20240101000000\thttp://a/\n");
    assertThatThrownBy(() -> outputOf(Job.builder().input(first).key("link")))
        .hasMessageContaining("urlkey, timestamp, url, digest");
    assertThatThrownBy(() -> outputOf(reading("in", CDXJ + CDXJ.substring(0, 30))))
        .hasMessageContaining("in: line 2: broken JSON");
  }

  @Test
  void anyChangeToASampleEndsInRecordsOrAClearError() throws IOException {
    Random random = new Random(1);
    List<String> samples =
        List.of(
            sitemap("a&amp;\n"), warc("a\nb\n"), LEGEND + "a 1 b c 2 d\n", "!a\n" + CDXJ + CDXJ);
    for (int run = 0; run < 4000; run++) {
      byte[] bytes = ((char) (run % 256) + samples.get(run % 4)).getBytes(ISO_8859_1);
      random
          .ints(2, 1, bytes.length)
          .forEach(at -> bytes[at] = bytes[1 + random.nextInt(bytes.length - 1)]);
      ArchiveFuzzer.fuzzerTestOneInput(bytes);
    }
  }

  private void assertRefused(String content) throws IOException {
    Path out = folder.resolve("out");
    for (Input input :
        List.of(
            Input.file(Files.writeString(folder.resolve("odd"), content, ISO_8859_1)),
            Fixtures.text("odd", content))) {
      assertThatThrownBy(
              () ->
                  UrlOnce.run(
                      Job.builder()
                          .input(input)
                          .memory(Size.mebibytes(64))
                          .output(Output.file(out))
                          .build()))
          .as("%.200s", content)
          .isInstanceOf(UrlOnceException.class)
          .hasMessageContaining("odd: ")
          .hasMessageNotContaining("\n");
      assertThat(out).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<n%d/>", "<n a%d=''/>", "<?p%d?>"})
  void aSitemapOfEverNewNamesIsRefused(String part) {
    String parts =
        IntStream.range(0, 20_000).mapToObj(i -> part.formatted(i)).collect(Collectors.joining());
    assertThatThrownBy(
            () ->
                Fixtures.outputOf(
                    Fixtures.reading(
                        "s.xml", "<urlset><url><loc>http://a/</loc>" + parts + "</url></urlset>")))
        .hasMessageContaining("too many different names");
  }
}
