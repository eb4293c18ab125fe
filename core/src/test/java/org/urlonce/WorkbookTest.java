package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
                "G|<c t='b'><v>false</v></c>",
                "h|=SUM(A1)",
                "i|-",
                "j|two_x000A_lines",
                "k|<c t='inlineStr'><is><r><t>in </t></r><r><t>runs</t></r><rPh><t>no</t></rPh></is></c>",
                "<c t='e'><v>#REF!</v></c>|1")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url")))
        .isEqualTo(
            "url,v\na,0.1\nb,0.00000015\nc,-3\nd,2024-05-31\ne,2024-05-31T12:00:00\nf,45443\ng,TRUE\nG,FALSE\nh,'=SUM(A1)\ni,-\nj,\"two\nlines\"\nk,in runs\n#REF!,1\n");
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
            .link("A10", "https://e/#x", "x")
            .link("A9", "https://e/", "")
            .link("A3", "mailto:x@example.org", "")
            .sheet("see https://f/.")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).extract(true).only(Only.ONCE)))
        .isEqualTo(
            "https://a/ one.pdf\nhttps://b/#top\nhttps://c/\nexample.org\nhttps://d/\nhttps://e/\nhttps://e/#x\nhttps://f/\n");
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
  void randomCellsGiveTheKeysAndRefusalsOfTheSameCellsInACsv() throws IOException {
    List<String> cells =
        List.of(
            "",
            "",
            "url",
            "URL",
            "domain",
            "n",
            "n",
            "Report",
            "# note",
            "# url",
            "#1",
            "a.example",
            "https://a/1",
            "https://a/2",
            "https://a/x,y",
            "see https://a/",
            "/p",
            "1.200",
            "950",
            "0.25",
            "1,5",
            "N/A",
            "NULL",
            "- ",
            "=1",
            "'=1",
            " '@a",
            "\t+b",
            "say \"x\"",
            "a\nb",
            " ");
    Set<String> outcomes = new TreeSet<>();
    for (long seed = Long.getLong("seed", 0), runs = Integer.getInteger("runs", 700);
        runs > 0;
        seed++, runs--) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      int width = 2 + random.nextInt(2);
      List<List<String>> rows = new ArrayList<>();
      for (int row = 0, count = 1 + random.nextInt(7), header = random.nextInt(3);
          row < count;
          row++) {
        List<String> own = random.ints(width, 0, cells.size()).mapToObj(cells::get).toList();
        rows.add(
            row == header || random.nextInt(12) == 0
                ? List.of("url", "n", "x").subList(0, width)
                : own);
      }
      rows.add(List.of("https://a/1", "7", "x").subList(0, width));
      Path csv =
          Files.write(
              folder.resolve("t.csv"),
              rows.stream()
                  .map(
                      row -> row.stream().map(WorkbookTest::asCsv).collect(Collectors.joining(",")))
                  .toList());
      Input book =
          new Workbooks()
              .sheet(
                  rows.stream()
                      .map(
                          row ->
                              row.stream()
                                  .map(WorkbookTest::asText)
                                  .collect(Collectors.joining("|")))
                      .toArray(String[]::new))
              .writeTo(folder.resolve("t.xlsx"));
      int options = random.nextInt(30);
      String expected = outcome(Job.builder().input(Input.file(csv)).delimiter(','), options);
      String ours = outcome(Job.builder().input(book), options);
      // Cells with both faults may be refused for either.
      assertThat(ours.contains("may part") && expected.contains("no plain") ? expected : ours)
          .as("-Dseed=%d %s", seed, rows)
          .isEqualTo(expected);
      outcomes.add(
          expected
              .replaceFirst("(?s)(keys|no column|several|may part|no plain).*", "$1")
              .replaceFirst(".*(may part|no plain)", "$1"));
    }
    assertThat(outcomes).contains("keys", "no column", "several", "may part", "no plain");
  }

  @Test
  void aSheetOfUrlsIsNotSkippedInSilence() throws IOException {
    Path file = folder.resolve("book.xlsx");
    Input book =
        new Workbooks()
            .sheet("url", "https://a/")
            .sheet("urls", "https://b/", "https://c/", "none")
            .sheet("About", "In May", "https://x/")
            .writeTo(file);
    for (String key : List.of("url", "1")) {
      JobBuilder job = Job.builder().input(book).key(key).printKey(true);
      assertThatThrownBy(() -> outputOf(job))
          .hasMessageContainingAll("book.xlsx/s2: this sheet shows URLs", "--lenient");
      assertThat(outputOf(job.lenient(true))).isEqualTo("https://a/\n");
      assertThat(Fixtures.noticesOf(job))
          .singleElement()
          .asString()
          .contains("book.xlsx/s2", "skipped");
    }
    assertThat(outputOf(Job.builder().input(book).key("url|urls")))
        .isEqualTo("url\nhttps://a/\nhttps://b/\nhttps://c/\nnone\n");
    assertThat(outputOf(Job.builder().input(Input.file(file.resolve("S3"))).extract(true)))
        .isEqualTo("https://x/\n");
    assertThatThrownBy(() -> outputOf(Job.builder().input(Input.file(file.resolve("s4")))))
        .hasMessageContainingAll("no such sheet", "s1, s2, s3");
  }

  @Test
  void aKeyThatOnlyShowsAWordIsItsLink() throws IOException {
    Input book =
        new Workbooks()
            .sheet(
                "url|n",
                "Site|1",
                "Site|2",
                "Site|3",
                "a.example|4",
                "Mail|5",
                "<c><f>HYPERLINK(\"https://d/\",\"Site\")</f></c>|6",
                "<c t='str'><f t='shared' si='0'>HYPERLINK(\"https://e/\",B8)</f><v>7</v></c>|7",
                "<c t='str'><f t='shared' si='0'/><v>8</v></c>|8")
            .link("A1", "https://help/", "")
            .link("A2", "https://b/", "top")
            .link("A3:A4", "https://c/", "")
            .link("B2", "https://x/", "")
            .link("A5", "https://x/", "")
            .link("A6", "mailto:a@b", "")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(outputOf(Job.builder().input(book).key("url")))
        .isEqualTo(
            "url,n\nhttps://b/#top,1\nhttps://c/,2\na.example,4\nMail,5\nhttps://d/,6\nhttps://e/,7\n");
    Input bare =
        new Workbooks()
            .sheet("Site", "Site")
            .link("A1", "https://a/", "")
            .link("A2", "https://b/", "")
            .writeTo(folder.resolve("bare.xlsx"));
    assertThat(outputOf(Job.builder().input(bare).printKey(true)))
        .isEqualTo("https://a/\nhttps://b/\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "<c><f>B2</f></c>|1~cell A2: its formula has no saved value",
        "https://a/|<c><f>1+1</f><v/></c>~cell B2: its formula has no saved value",
        "<c t='str'><f>HYPERLINK(B2,\"Site\")</f><v>Site</v></c>|1~cell A2: a formula works out its link"
      })
  void aFormulaThatHidesItsValueIsAnErrorOnlyInAColumnThatTheJobNames(String row, String message)
      throws IOException {
    Input book =
        new Workbooks().sheet("url|n|other", row + "|x").writeTo(folder.resolve("book.xlsx"));
    assertThatThrownBy(() -> outputOf(Job.builder().input(book).key("url").sum("n")))
        .hasMessageContaining(message);
    assertThat(outputOf(Job.builder().input(book).key("other").printKey(true))).isEqualTo("x\n");
  }

  @Test
  void aStoredNumberIsNeverInDoubt() throws IOException {
    Input numbers =
        new Workbooks().sheet("url|n", "a|1.234", "a|950").writeTo(folder.resolve("a.xlsx"));
    assertThat(outputOf(Job.builder().input(numbers).key("url").sum("n").printKey(true)))
        .isEqualTo("951.234\ta\n");
    Input mixed =
        new Workbooks()
            .sheet("url|n", "a|0.25", "a|950", "a|" + asText("1.200"))
            .writeTo(folder.resolve("b.xlsx"));
    JobBuilder job = Job.builder().input(mixed).key("url").sum("n").printKey(true);
    assertThatThrownBy(() -> outputOf(job)).hasMessageContainingAll("'1.200'", "--decimal");
    assertThat(outputOf(job.decimal(','))).isEqualTo("2150.25\ta\n");
  }

  @Test
  @Timeout(60)
  void aLongHeaderIsWrittenOnceAlsoWhereASheetRepeatsItsOwn() throws IOException {
    String names =
        IntStream.range(0, 300)
            .mapToObj(i -> "Question " + i + " of many".repeat(9))
            .collect(Collectors.joining("|"));
    Input book =
        new Workbooks()
            .sheet("url|" + names, "https://a/")
            .sheet("n|URL", "1|https://b/", "n|URL")
            .writeTo(folder.resolve("book.xlsx"));
    assertThat(
            outputOf(Job.builder().input(book).key("url"))
                .lines()
                .map(line -> line.substring(0, 10)))
        .containsExactly("url,Questi", "https://a/", "https://b/");
  }

  private static String asCsv(String cell) {
    return cell.matches("(?s).*[,\"\n].*") ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
  }

  private static String asText(String cell) {
    return cell.isEmpty() ? "" : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
  }

  /** The keys with their counts, or the refusal without its place. */
  private static String outcome(JobBuilder job, int options) {
    job.key(List.of("url", "domain", "domain|url", "1", "2").get(options % 5))
        .count(true)
        .printKey(true);
    switch (options / 5) {
      case 0 -> job.sum("n");
      case 1 -> job.sum("n").decimal(',').lenient(true);
      case 2 -> job.where("n!=950");
      default -> job.keep(Keep.LAST);
    }
    try {
      return "keys " + outputOf(job);
    } catch (IOException | UsageException e) {
      return e.getMessage()
          .replaceFirst("^\\S+ (sheet 's1': |line \\d+: )?", "")
          .replaceFirst("(?s)( \\(did you|; the columns are).*", "");
    }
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
