package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.cli.compare.Measurement;
import org.urlonce.cli.generate.Generator;

/** The whole process stays within the least memory, on the inputs that strain it most. */
@Timeout(180)
@Tag("long")
class MemoryIT {
  private static final Size LIMIT = Size.mebibytes(128);

  @TempDir static Path folder;

  @BeforeAll
  static void writeInputs() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/status")), "only Linux tells the peak");
    new Generator(Size.mebibytes(150), 0.3, false, 1).writeTo(Output.file(folder.resolve("urls")));
    List<String> urls;
    try (Stream<String> lines = Files.lines(folder.resolve("urls"))) {
      urls = new ArrayList<>(lines.limit(500_000).toList());
    }
    for (int i = 0; i < 8; i++) {
      urls.add(
          i * 60_000, "HTTPS://example.com/" + "x".repeat((8 << 20) - 100) + i % 6 + "?utm_a=1");
    }
    Files.write(folder.resolve("huge.txt"), urls);
    Files.write(folder.resolve("huge.csv"), urls.stream().map(url -> "\"" + url + "\",1").toList());
    Files.write(
        folder.resolve("huge.jsonl"),
        urls.stream().map(url -> "{\"u\":\"" + url.replace("/", "\\/") + "\"}").toList());
    Files.createDirectory(folder.resolve("shards"));
    for (int i = 0; i < 40; i++) {
      try (OutputStream out =
          new GZIPOutputStream(Files.newOutputStream(folder.resolve("shards/" + i + ".gz")))) {
        out.write(String.join("\n", urls.subList(i * 12_000, i * 12_000 + 15_000)).getBytes(UTF_8));
      }
    }
    Files.writeString(folder.resolve("tabs"), ("a" + "\t".repeat(7_000_000) + "b\n").repeat(4));
    Files.writeString(
        folder.resolve("page.html"), "<dt><a href='https://example.com/'>x</a>\n".repeat(600_000));
    Files.writeString(folder.resolve("hot"), "a\n".repeat(2_000_000));
    Files.createDirectory(folder.resolve("many"));
    for (int i = 0; i < 5000; i++) {
      Files.write(folder.resolve("many/" + i), urls.subList(1 + i * 10, 11 + i * 10));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "urls --threads 64",
        "urls --method sieve",
        "urls --method sieve -c --threads 64",
        "hot --method sieve -c --threads 1",
        "huge.txt --method sieve --keep last",
        "urls --method bitmap",
        "urls --sort-by count -c -o out.zst",
        "many urls --keep last",
        "shards --output-dir $(mktemp -up .) --threads 64",
        "shards --output-dir $(mktemp -up .) --keep shortest -c",
        "urls --method sieve --keep shortest",
        "huge.txt",
        "tabs --format lines --removed removed.tsv",
        "page.html --extract",
        "huge.txt --method sort --threads 64",
        "huge.txt --sort --ignore tracking",
        "huge.txt --sort --add-key --max-per-key 2",
        "huge.csv -k 1 --sort",
        "huge.jsonl -k u --sort --add-key",
        "huge.jsonl -k u --ignore tracking --method partition"
      })
  void thePeakIsWithinTheLimit(String arguments) throws Exception {
    assertPeakIsWithin(LIMIT, arguments);
  }

  @Test
  void soIsThatOfManySheetsWithAFarColumn() throws Exception {
    List<Integer> sheets = IntStream.range(0, 200).boxed().toList();
    Function<String, String> each =
        pattern -> sheets.stream().map(pattern::formatted).collect(Collectors.joining());
    Map<String, String> parts = new HashMap<>();
    parts.put("_rels/.rels", "<r><Relationship Type='/officeDocument' Target='b.xml'/></r>");
    parts.put("b.xml", "<w>" + each.apply("<sheet name='%d' id='r%<d'/>") + "</w>");
    parts.put(
        "_rels/b.xml.rels",
        "<r>" + each.apply("<Relationship Id='r%d' Type='/worksheet' Target='%<d'/>") + "</r>");
    String row = "<row><c t='str'><v>%s</v></c><c r='VAA1'><v>1</v></c></row>";
    sheets.forEach(
        sheet ->
            parts.put(
                "" + sheet,
                "<sheetData>" + row.formatted("url") + row.formatted(sheet) + "</sheetData>"));
    try (ZipOutputStream book =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("far.xlsx")))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        book.putNextEntry(new ZipEntry(part.getKey()));
        book.write(part.getValue().getBytes(UTF_8));
      }
    }
    assertPeakIsWithin(LIMIT, "far.xlsx -k url --print-key");
  }

  @Test
  void soIsThatOfManyThreadsInMoreMemory() throws Exception {
    assertPeakIsWithin(Size.mebibytes(384), "shards urls --output-dir wide --threads 32");
  }

  @Test
  void soIsThatOfAStoreWithVeryLongKeys() throws Exception {
    Files.write(
        folder.resolve("long"),
        IntStream.range(0, 6000)
            .mapToObj(i -> "https://example.com/" + i + "x".repeat(34_000))
            .toList());
    assertPeakIsWithin(Size.mebibytes(256), "long --seen store");
    assertPeakIsWithin(Size.mebibytes(256), "long --seen store --dry-run");
  }

  @Test
  void headersThatWouldNotFitAreRefusedWithTheMemoryThatTheyNeed() throws Exception {
    Path tables = Files.createDirectory(folder.resolve("tables"));
    for (int i = 0; i < 500; i++) {
      Files.writeString(
          tables.resolve(i + ".csv"),
          "url" + (",column_" + i).repeat(1000) + "\nhttps://example.com/\n");
    }
    Process refused =
        new Shell(folder)
            .builder("sh", "-c", "exec urlonce tables -k url --print-key -m 128M")
            .redirectErrorStream(true)
            .start();
    Matcher needed =
        Pattern.compile("need about --memory (\\d+)M")
            .matcher(new String(refused.getInputStream().readAllBytes(), UTF_8));
    assertThat(refused.waitFor()).isOne();
    assertThat(needed.find()).isTrue();
    assertPeakIsWithin(
        Size.mebibytes(Long.parseLong(needed.group(1))), "tables -k url --print-key");
  }

  /** The Parquet library leaves garbage for each page and footer, and zstd delays collections. */
  @Test
  void soIsThatOfParquetJobs() throws Exception {
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      sql.execute(
          """
          COPY (SELECT url, reverse(url) AS a, upper(url) AS b
                FROM read_csv('%1$s/urls', columns = {'url': 'VARCHAR'}, auto_detect = false, delim = '|')
                LIMIT 700000)
          TO '%1$s/rows.parquet' (COMPRESSION zstd, ROW_GROUP_SIZE 20000);
          COPY (SELECT i::TEXT AS url, %2$s FROM range(40960) t(i))
          TO '%1$s/wide.parquet' (ROW_GROUP_SIZE 2048)
          """
              .formatted(folder, "true, ".repeat(200) + "true"));
    }
    assertPeakIsWithin(Size.mebibytes(160), "rows.parquet -k url -o out.parquet");
    assertPeakIsWithin(Size.mebibytes(160), "wide.parquet ".repeat(60) + "-k url --print-key");
  }

  private static void assertPeakIsWithin(Size limit, String arguments) throws Exception {
    ProcessBuilder command =
        new Shell(folder).builder("sh", "-c", "exec urlonce -T . -m " + limit + " " + arguments);
    Measurement run =
        Measurement.of(
            List.of(
                command
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(folder.resolve("err").toFile())),
            0);
    assertThat(run.status()).as(Files.readString(folder.resolve("err"))).isZero();
    assertThat(run.peakBytes()).as(arguments).isBetween(limit.bytes() / 4, limit.bytes());
  }
}
