package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests {@code --extract}, which takes every URL out of a file. */
class ExtractTest {
  @TempDir Path folder;

  static Stream<Arguments> files() {
    return Stream.of(
        Arguments.of(
            "a.md",
            "# https://a/1\nSee <https://a/2>, [x](https://a/3) and **https://a/4**.\r\n(https://a/w_(x))",
            "https://a/1|https://a/2|https://a/3|https://a/4|https://a/w_(x)"),
        Arguments.of(
            "a.txt",
            "1.https://a/1,https://a/2;HTTP://a/3\nftp://a/4 [200]\nhttps://web.archive.org/web/1/https://a/5\n",
            "https://a/1|https://a/2|HTTP://a/3|ftp://a/4|https://web.archive.org/web/1/https://a/5"),
        Arguments.of(
            "a.txt",
            "\u89c1https://a/\u00e9\u3002 \u201chttps://a/2\u201d https://a/3\u00a0x \u2018https://a/it\u2019s\u2019",
            "https://a/\u00e9|https://a/2|https://a/3|https://a/it\u2019s"),
        Arguments.of(
            "a.txt",
            "www.example.org/g\nnot example.org\nindex.html\nme@example.org\n1.5\n  example.co.uk:8080 \n",
            "www.example.org/g|example.co.uk:8080"),
        Arguments.of(
            "a.csv",
            "From https://a/0\n\nname;site\nx;\u00a0https://a/one two.pdf.\u00a0\n\"https://a/1 or https://a/2\";\"https://a/3\nexample.org\"\n",
            "https://a/0|https://a/one two.pdf.|https://a/1|https://a/2|https://a/3|example.org"),
        Arguments.of("a.csv", "https://a/1\nhttps://a/x,y\n", "https://a/1|https://a/x,y"),
        Arguments.of("export", "url,status\n" + "https://a/1,200\n".repeat(9), "https://a/1"),
        Arguments.of(
            "a.har",
            "{\"https://a/key\":[{\"u\":\"https:\\/\\/a\\/x y\\u0026z\",\n\"t\":\"say \\\"https://a/2\\\" \\\\\",\"f\":\"main.py\"}]}",
            "https://a/key|https://a/x y&z|https://a/2"),
        Arguments.of(
            "a.jsonl",
            "{\"u\":\"https://a/1\"}\n{\"u\":\"https://a/2\nhttps://a/3\n{\"u\":\"https://a/4\"}",
            "https://a/1|https://a/2|https://a/3|https://a/4"),
        Arguments.of(
            "a.html",
            "<!DOCTYPE html><html><a href=\"https://a/?x=1&amp;y=2\">it</a> &lt;https://a/2&gt;",
            "https://a/?x=1&y=2|https://a/2"),
        Arguments.of(
            "a.md",
            "|https://a/1|https://a/2|\n_https://a/3_ https://a/4_",
            "https://a/1|https://a/2|https://a/3|https://a/4_"),
        Arguments.of(
            "a.html",
            "<html><script>\"https:\\/\\/a\\/1\"</script><a href='https&#x3A;&#47;&#x2F;a/2'>",
            "https://a/1|https://a/2"),
        Arguments.of(
            "a.txt",
            "http:// www.example.com/page\nhttp://a/1\n",
            "www.example.com/page|http://a/1"),
        Arguments.of(
            "a.txt",
            "https://a/Inc.\nhttps://a/\u201cx\u201d\nSee https://a/2.\nhttps://a/my file.PDF\tx\nhttps://a/3 is down\nhttps://a/4 https://a/b c.png\n",
            "https://a/Inc.|https://a/\u201cx\u201d|https://a/2|https://a/my file.PDF|https://a/3|https://a/4|https://a/b"),
        Arguments.of(
            "a.txt",
            "https://a/1\n".repeat(60)
                + "https://a/two words\nhttps://a/2 - x\nhttps://a/3  x\nhttps://a/4 # x\nhttps://a/5 (x)\nhttps://a/6 | x\n",
            "https://a/1|https://a/two words|https://a/2|https://a/3|https://a/4|https://a/5|https://a/6"),
        Arguments.of(
            "a.txt",
            "Try (WWW.example.org/a), me@www.example.net or old-www.example.com.\n[x](https://a/1!) <a href=\"https://a/2.\">\n",
            "WWW.example.org/a|https://a/1!|https://a/2."),
        Arguments.of(
            "a.md",
            "<p align=center><img src='https://a/my logo.'></p>\n[![b](https://a/b\\_1.svg)](<https://a/c d> \"t\") https://a/__init__.py\n[r]: https://a/r?x=1&amp;y.\n  - [two\n  lines](https://a/t!)\n",
            "https://a/my logo.|https://a/b_1.svg|https://a/c d|https://a/__init__.py|https://a/r?x=1&y.|https://a/t!"),
        Arguments.of(
            "page",
            "<div><A HREF=\" https://a/My Page \">https://a/My Page</A><td background=https://a/\u00e9&eacute;><img srcset='https://a/1 1x, https://a/2 2x'><!-- <a href='https://a/3.'> -->https://a/?x&copy=1 <https://a/4><script>if (a<b) go('https://a/5.')</script>",
            "https://a/My Page|https://a/\u00e9\u00e9|https://a/1|https://a/2|https://a/3.|https://a/?x&copy=1|https://a/4|https://a/5."),
        Arguments.of(
            "feed",
            "<rss xmlns:dc='http://ns/1' xsi:schemaLocation='http://ns/2 http://a/s.xsd'>\n<!-- c --><link>https://a/b c</link><text><![CDATA[<a href=\"https://a/d.\">]]></text><t>&lt;img src='https://a/?e&amp;amp;f'&gt;</t></rss>",
            "http://a/s.xsd|https://a/b c|https://a/d.|https://a/?e&f"),
        Arguments.of(
            "a.html",
            "<!DOCTYPE html PUBLIC '-//W3C//DTD' 'http://ns/x.dtd'><pre>"
                + "https://a/1.\n".repeat(9000)
                + "<li><a href=https://a/2>".repeat(9000),
            "https://a/1.|https://a/2"),
        Arguments.of(
            "a.eml",
            "From: a@example.org\nContent-Transfer-Encoding: 8bit\n\nSee https://a/?b=3D\n",
            "https://a/?b=3D"),
        Arguments.of(
            "a.cdx", " CDX N b a m\na)/?u=http://b/ 2024 https://a/1. text/html\n", "https://a/1."),
        Arguments.of("a.xml", ArchiveTest.sitemap("https://a/1\n"), "https://a/1"),
        Arguments.of("a.warc", ArchiveTest.warc("https://a/1\n"), "https://a/1"));
  }

  @ParameterizedTest(name = "{index} {0}")
  @MethodSource("files")
  void eachFormatGivesItsUrlsAsAFileAPipeOrAList(String name, String content, String urls)
      throws IOException {
    Path file = Files.writeString(folder.resolve(name), content);
    String expected = new String((urls.replace('|', '\n') + "\n").getBytes(UTF_8), ISO_8859_1);
    for (Method method : List.of(Method.AUTO, Method.SIEVE)) {
      assertThat(outputOf(Job.builder().input(Input.file(file)).extract(true).method(method)))
          .isEqualTo(expected);
    }
    assertThat(
            outputOf(
                Job.builder().input(Input.stream(name, Files.newInputStream(file))).extract(true)))
        .isEqualTo(expected);
    assertThat(
            outputOf(Job.builder().input(Input.file(file)).exclude(Input.file(file)).extract(true)))
        .isEmpty();
  }

  @Test
  void aTextOfManyChunksGivesEachUrlWithItsLine() throws IOException {
    String urls = Fixtures.urls(6000, 4000);
    Path file =
        Files.writeString(
            folder.resolve("notes"), urls.replaceAll("(?m)^.*[0-4]$", "See $0, or not."));
    Path removed = folder.resolve("removed.tsv");
    assertThat(
            outputOf(
                Job.builder()
                    .input(Input.file(file))
                    .extract(true)
                    .removed(removed)
                    .memory(Size.kibibytes(200))
                    .tempDirectory(folder)
                    .threads(3)))
        .isEqualTo(outputOf(Fixtures.reading("in", urls)));
    assertThat(Files.readAllLines(removed))
        .hasSize(2001)
        .element(1)
        .asString()
        .contains("notes\t4001\tduplicate");
  }

  @Test
  void aListWhoseCommasMayBePartOfItsUrlsIsRefused() {
    assertThatThrownBy(
            () -> outputOf(Fixtures.reading("a.csv", "https://a/x,y\nhttps://a/1\n").extract(true)))
        .hasMessageContainingAll("a.csv", "line 2", "--format lines");
  }

  @Test
  void oneErrorNamesTheFilesThatCannotBeReadAndALenientJobSkipsThem() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "https://a/\n");
    Files.writeString(
        folder.resolve("b.eml"), "Subject: x\n\n--\nContent-Transfer-Encoding: base64\n\naHR0\n");
    Files.write(folder.resolve("c.docx"), Workbooks.zip("[Content_Types].xml", "<Types/>"));
    Files.write(folder.resolve("Thumbs.db"), new byte[] {1, 2, 3, 4, 5, 6});
    for (int pdf = 10; pdf < 30; pdf++) {
      Files.writeString(folder.resolve("d" + pdf + ".pdf"), "%PDF-1.4\n");
    }
    JobBuilder job = Job.builder().input(Input.file(folder)).extract(true);
    assertThatThrownBy(() -> outputOf(job))
        .hasMessageContainingAll(
            "22 files",
            "b.eml: this is mail",
            "c.docx: this is an office",
            "d27.pdf",
            "2 more",
            "--lenient")
        .hasMessageNotContainingAny("d28", "Thumbs", "lines reads", "\n");
    assertThat(outputOf(job.lenient(true))).isEqualTo("https://a/\n");
    assertThat(Fixtures.noticesOf(job))
        .hasSize(22)
        .allMatch(notice -> notice.startsWith("skipped " + folder));
    assertThatThrownBy(() -> UrlOnce.run(job.output(Output.file(folder.resolve("b.eml"))).build()))
        .hasMessageContaining("would replace an input");
    assertThatThrownBy(
            () ->
                outputOf(
                    Fixtures.reading("in", "https://a/\n")
                        .intersect(Input.file(folder))
                        .extract(true)
                        .lenient(true)))
        .hasMessageContaining("22 files");
  }

  @Test
  void aLaterMessageOfAMailboxMayBeTheEncodedOne() {
    String mailbox =
        "From a@b Mon Jan 1\n"
            + "Some words.\n".repeat(100_000)
            + "Content-Transfer-Encoding: quoted-printable\n";
    assertThatThrownBy(() -> outputOf(Fixtures.reading("box", mailbox).extract(true)))
        .hasMessageContainingAll("line 100002", "transfer encoding");
  }

  @Test
  void anInputIsNotReplacedByItsUrls() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "See https://a/.\n");
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    Job.builder()
                        .input(Input.file(file))
                        .extract(true)
                        .output(Output.file(file))
                        .build()))
        .hasMessageContaining("would replace an input");
  }

  @Test
  void eachFileHasTheFirstOfTheKeysNamesAndAColumnOfThatVeryNameWins() throws IOException {
    JobBuilder job =
        Job.builder()
            .key("link|m.url|Address")
            .printKey(true)
            .input(Fixtures.text("list", "https://a/0\n"))
            .input(Fixtures.text("a.csv", "address,Link\nhttps://no/,https://a/1\n"))
            .input(Fixtures.text("b", "{\"other\":1}\n{\"m\":{\"url\":\"https://a/2\"}}\n"))
            .input(Fixtures.text("c.tsv", "link\tlink|m.url|Address\nhttps://no/\thttps://a/3\n"))
            .input(Fixtures.text("d.txt", "n;Address\n1;https://a/4\n2;https://a/0\n"));
    assertThat(outputOf(job))
        .isEqualTo("https://a/0\nhttps://a/1\nhttps://a/2\nhttps://a/3\nhttps://a/4\n");
    assertThatThrownBy(
            () -> outputOf(Fixtures.reading("e.csv", "n,site\n1,https://a/\n").key("link|url")))
        .hasMessageContaining("no column 'link|url'");
  }

  @Test
  void anyBytesGiveUrlsOrAClearError() throws IOException {
    Random random = new Random(1);
    List<String> samples = files().map(each -> (String) each.get()[1]).toList();
    for (int round = 0; round < 3000; round++) {
      byte[] data = (" " + samples.get(random.nextInt(samples.size()))).getBytes(UTF_8);
      for (int change = 0; change < 3; change++) {
        data[change == 0 ? 0 : random.nextInt(data.length)] =
            (byte)
                (random.nextBoolean() ? random.nextInt() : "\"\\\n,: ".charAt(random.nextInt(6)));
      }
      ExtractFuzzer.fuzzerTestOneInput(data);
    }
  }
}
