package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks as tables, and for their URLs. */
class WorkbookTest {
  @TempDir Path folder;

  @Test
  void theSheetsThatHaveTheColumnAreOneTableUnderAnyOfItsNames() throws IOException {
    Input book =
        new Workbooks()
            .sheet("Summary", "URL|https://site/", "Pages|2")
            .sheet(
                "An export of May",
                "Grouped by|Address",
                "",
                "n|Address|Clicks",
                "1|https://a/|5",
                "2|https://b/x,y||a note",
                "",
                "3|https://a/|7")
            .sheet("clicks|URL|Owner", "9|https://c/|me", "1|https://a/")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url|address").sum("clicks")))
        .isEqualTo(
            "sum_clicks,n,Address,Clicks,Owner\n13,1,https://a/,5,\n0,2,\"https://b/x,y\",,,a note\n9,,https://c/,9,me\n");
    assertThatThrownBy(() -> outputOf(Job.builder().input(book).key("link")))
        .hasMessageContainingAll("book.xlsx", "no column 'link'");
    assertThatThrownBy(() -> outputOf(Job.builder().input(book)))
        .hasMessageContainingAll("several sheets", "--extract");
  }

  @Test
  void aNumberIsAColumnOfTheFirstSheet() throws IOException {
    Input book =
        new Workbooks()
            .sheet("1|https://a/", "2|https://a/", "3|https://b/")
            .sheet("4|https://c/")
            .writeTo(folder.resolve("download"));
    assertThat(outputOf(Job.builder().input(book).key("2")))
        .isEqualTo("1,https://a/\n3,https://b/\n");
    assertThat(
            outputOf(
                Job.builder()
                    .input(Fixtures.text("in", "https://b/\nhttps://c/\n"))
                    .exclude(book)
                    .listKey("2")))
        .isEqualTo("https://c/\n");
  }

  @Test
  void aCellIsWrittenAsAPersonMeansItAndTextStaysText() throws IOException {
    Input book =
        new Workbooks()
            .sheet(
                "url|v",
                "a|0.10000000000000001",
                "b|1.5E-7",
                "c|-3",
                "d|<c s='1'><v>45443</v></c>",
                "e|<c s='2'><v>45443.5</v></c>",
                "f|<c s='3'><v>45443</v></c>",
                "g|<c t='b'><v>1</v></c>",
                "h|=SUM(A1)",
                "i|-",
                "j|two_x000A_lines",
                "k|<c t='inlineStr'><is><r><t>in </t></r><r><t>runs</t></r><rPh><t>no</t></rPh></is></c>",
                "<c t='e'><v>#REF!</v></c>|1")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url")))
        .isEqualTo(
            "url,v\na,0.1\nb,0.00000015\nc,-3\nd,2024-05-31\ne,2024-05-31T12:00:00\nf,45443\ng,TRUE\nh,'=SUM(A1)\ni,-\nj,\"two\nlines\"\nk,in runs\n#REF!,1\n");
  }

  @ParameterizedTest
  @CsvSource({
    "1,1900-01-01",
    "59.25,1900-02-28T06:00:00",
    "60,60",
    "61,1900-03-01",
    "2958465,9999-12-31",
    "0.5,0.5"
  })
  void aDateIsTheOneThatExcelShowsAroundItsFalseLeapDay(String number, String text)
      throws IOException {
    Input book =
        new Workbooks()
            .sheet("url|v", "a|<c s='1'><v>" + number + "</v></c>")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url"))).isEqualTo("url,v\na," + text + "\n");
  }

  @Test
  void theApostropheThatKeepsATextIsNoPartOfItsValue() throws IOException {
    Input book =
        new Workbooks()
            .sheet("url|v", "@a|=1", "'@a|=1", "b|2")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url").where("v~^=1$").printKey(true)))
        .isEqualTo("@a\n'@a\n");
  }

  @Test
  void aLinkIsAUrlOfItsRowUnlessTheRowShowsIt() throws IOException {
    Input book =
        new Workbooks()
            .sheet(
                "https://a/ one.pdf |Home",
                "https://c/",
                "<c t='str'><f>HYPERLINK(\"https://d/\",\"D\")</f><v>D</v></c>|example.org")
            .link("B1", "https://b/", "top")
            .link("A2", "https://c/", "")
            .link("A9", "https://e/", "")
            .link("A3", "mailto:x@example.org", "")
            .sheet("see https://f/.")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).extract(true).only(Only.ONCE)))
        .isEqualTo(
            "https://a/ one.pdf\nhttps://b/#top\nhttps://c/\nexample.org\nhttps://d/\nhttps://e/\nhttps://f/\n");
  }

  @Test
  void moreTextsThanTheMemoryHoldsAreRead() throws IOException {
    String urls = Fixtures.urls(30_000, 25_000).replace("\n", "/a/long/path".repeat(8) + "\n");
    Input book =
        new Workbooks()
            .sheet(("url\n" + urls).lines().toArray(String[]::new))
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(
            outputOf(
                Job.builder()
                    .input(book)
                    .key("url")
                    .printKey(true)
                    .memory(Size.mebibytes(4))
                    .tempDirectory(folder)))
        .isEqualTo(outputOf(Fixtures.reading("in", urls)));
  }

  @Test
  void damageIsOneLineThatNamesTheFileOrChangesNothing() throws IOException {
    Path file = folder.resolve("book.xlsx");
    Input book =
        new Workbooks()
            .sheet("url|n", "https://a/|1", "https://b/|2")
            .link("B2", "https://c/", "")
            .writeTo(file);
    byte[] whole = Files.readAllBytes(file);
    int refused = 0;
    for (JobBuilder job :
        List.of(Job.builder().input(book).key("url"), Job.builder().input(book).extract(true))) {
      Files.write(file, whole);
      String right = outputOf(job);
      for (int at = 4; at < whole.length; at += 7) {
        byte[] damaged = whole.clone();
        damaged[at] ^= 4;
        Files.write(file, damaged);
        try {
          assertThat(outputOf(job)).as("byte " + at).isEqualTo(right);
        } catch (UrlOnceException e) {
          assertThat(e).hasMessageStartingWith(file.toString()).hasMessageNotContaining("\n");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void anotherOfficeDocumentIsRefused() throws IOException {
    for (String name : List.of("a.docx", "a.xlsx", "a")) {
      Path file =
          Files.write(
              folder.resolve(name),
              Workbooks.zip(
                  "[Content_Types].xml", "<Types/>", "word/document.xml", "<a>https://a/</a>"));
      assertThatThrownBy(() -> outputOf(Job.builder().input(Input.file(file)).extract(true)))
          .hasMessageContaining("office document, but no xlsx workbook");
    }
  }
}
