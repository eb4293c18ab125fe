package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Input;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.cli.Main;
import org.urlonce.cli.RunCommand;
import picocli.CommandLine;

/**
 * Compares Spark's output with that of one machine, with splits so small that their boundaries fall
 * everywhere.
 */
class SameBytesTest {
  private static final String HEADER = "\u00ef\u00bb\u00bfTitle\r\nn;url\r\n";

  @TempDir static Path data;
  private static JavaSparkContext spark;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    spark =
        new JavaSparkContext(
            new SparkConf()
                .setMaster("local[2]")
                .setAppName("test")
                .set("spark.ui.enabled", "false")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.files.maxPartitionBytes", "9001"));
    Random random = new Random(1);
    Folders.write(
        data.resolve("lines/a.txt"),
        Folders.lines(
                1,
                1500,
                url -> url + List.of("\n", "\r\n", "\r", "\r\r\n", " \n").get(random.nextInt(5)))
            + "last");
    Folders.write(data.resolve("lines/sub/_b.txt.gz"), Folders.lines(2, 1500, url -> url + "\n"));
    Folders.write(data.resolve("lines/sub/empty"), "");
    Folders.write(
        data.resolve("lines/utf16"),
        new String(Folders.lines(3, 400, url -> url + "\n").getBytes(UTF_16), ISO_8859_1));
    Folders.write(data.resolve("list.txt"), Folders.lines(4, 1000, url -> url + "\n"));
    Folders.write(
        data.resolve("old.json"), Folders.lines(5, 900, url -> "{\"url\":\"" + url + "\"}\n"));
    Folders.write(data.resolve("lines/_temporary/0/part"), "half done\n");
    Folders.write(data.resolve("paths.txt"), "/a\n/b\nhttps://other.example/\n");
    Folders.write(data.resolve("mixed.txt"), "/a\n/b\nhttps://h1.example/\n");
    Folders.write(data.resolve("pages.txt"), "h1.xn--mae-6ka.example/1\n192.0.2.0/24\n");
    Folders.write(data.resolve("delta/_delta_log/0.json"), "{}");
    Folders.write(data.resolve("delta/0.parquet"), "");
    Folders.write(data.resolve("page.html"), "<html>\n");
    Folders.write(data.resolve("lines/03:00 [a]*.txt"), "odd\n");
    Folders.write(
        data.resolve("lines/map.xml"),
        "<urlset><url><loc>https://h1.example/</loc></url></urlset>");
    Folders.write(data.resolve("hosts.txt"), "h1.xn--mae-6ka.example\nh2.xn--mae-6ka.example\n");
    Folders.write(
        data.resolve("index.cdx"),
        " CDX a s\n" + Folders.lines(6, 900, url -> url + " " + random.nextInt(600) + "\n"));
    Files.createDirectory(data.resolve("rows"));
    FileUtils.copyDirectory(Path.of("../examples/seeds").toFile(), data.resolve("seeds").toFile());
    Files.copy(Path.of("../examples/search.zip"), data.resolve("search.zip"));
    for (String name : List.of("0.parquet", "1.parquet")) {
      Files.copy(Path.of("../examples/pages.parquet"), data.resolve("rows").resolve(name));
    }
    for (int shard = 0; shard < 2; shard++) {
      Folders.write(
          data.resolve("csv/" + shard + ".csv"),
          HEADER
              + Folders.lines(
                  shard,
                  600,
                  url ->
                      "\"1\n"
                          + random.nextInt(99)
                          + "\";"
                          + (url.endsWith("1") ? "" : url)
                          + "\r\n"));
      Folders.write(
          data.resolve("jsonl/" + shard + ".jsonl"),
          Folders.lines(
              shard,
              600,
              url -> "{\"" + (url.endsWith("1") ? "n" : "url") + "\":\"" + url + "\"}\n"));
    }
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lines",
        "lines --part-size 20K --compress gzip --format raw",
        "lines --part-size 1M --ignore fragment,tracking --keep last -c",
        "lines --part-size 20K --only repeated --exclude list.txt --sort-by count -c",
        "lines --part-size 20K --intersect list.txt --sort --reverse --normalize",
        "lines --part-size 20K --exclude lines",
        "lines --part-size 20K --exclude list.txt --exclude mixed.txt --exclude-hosts pages.txt",
        "csv -k url --only once",
        "csv -k url --part-size 9K --sort-by host --keep last -c",
        "jsonl -k url --part-size 20K --ignore fragment",
        "jsonl -g 1* -k url --exclude old.json",
        "csv -k url --intersect old.json --print-key",
        "jsonl -k url --part-size 20K --sort --print-key",
        "rows -k url --keep max:crawled --max-per-key 2",
        "rows -k url --shards 3 --skip about",
        "rows -k url --where crawled~^2024-01",
        "index.cdx -k url --sum status --where status~1 -c --sort --part-size 1M --print-key",
        "seeds search.zip --extract",
        "search.zip -g P* -k 1 --ignore tracking --sum clicks",
        "seeds -k url|site -g *.xlsx -g *.csv --print-key",
        "index.cdx -k url --by domain --keep min:status --max-per-key 9 --shards 2"
      })
  @MethodSource("drawnOptions")
  void sparkWritesWhatOneMachineWrites(String options) throws IOException {
    Folders.write(folder.resolve(".spark.urlonce-killed/.urlonce-intact"), "");
    Totals expected = local(options);
    Totals totals = onSpark(options);
    Map<String, String> local = Folders.read(folder.resolve("local"));
    Map<String, String> cluster = Folders.read(folder.resolve("spark"));
    if (options.contains("--part-size")) {
      assertThat(joined(cluster)).isEqualTo(joined(local));
      assertThat(cluster.keySet()).containsAll(local.keySet());
    } else {
      assertThat(cluster).isEqualTo(local);
    }
    assertThat(totals)
        .usingRecursiveComparison()
        .comparingOnlyFields("records", "kept", "filteredBy", "blank", "noKey")
        .isEqualTo(expected);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("local", "spark");
  }

  @Test
  void onAnObjectStoreTheExecutorsMoveEachFileOnceAndSuccessComesLast() throws IOException {
    spark.hadoopConfiguration().set("fs.bucket.impl", Bucket.class.getName());
    local("lines");
    CommandLine.ParseResult job =
        SparkMain.parse(
            List.of(
                data.resolve("lines").toString(),
                "--output-dir",
                "bucket:" + folder.resolve("spark")));
    Bucket.movesLeft.set(3);
    Bucket.deletes = false;
    assertThatThrownBy(() -> SparkMain.run(spark, SparkMain.job(job), job))
        .isInstanceOf(UrlOnceException.class);
    assertThat(folder.resolve("spark/_SUCCESS")).doesNotExist();
    assertThat(folder.resolve("spark").toFile().list())
        .as("what a killed driver leaves")
        .hasSizeGreaterThan(1);

    Bucket.movesLeft.set(1000);
    Bucket.deletes = true;
    SparkMain.run(spark, SparkMain.job(job), job);
    Map<String, String> expected = Folders.read(folder.resolve("local"));
    assertThat(1000 - Bucket.movesLeft.get()).isEqualTo(expected.size());
    expected.put("_SUCCESS", "");
    assertThat(Folders.read(folder.resolve("spark"))).isEqualTo(expected);
    assertThat(folder.resolve("spark/_temporary")).doesNotExist();
    assertThatThrownBy(() -> SparkMain.run(spark, SparkMain.job(job), job))
        .hasMessageContaining("not an empty directory");
  }

  @Test
  void theFileOfRemovedRecordsIsCheckedAsOnOneMachine() {
    Path file = folder.resolve("report");
    assertThatThrownBy(() -> onSpark("lines --stats " + file + " --removed " + file))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("same place");
    assertThatThrownBy(() -> onSpark("lines --removed " + file + ".csv"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(".tsv");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void sparkListsTheRemovedRecordsThatOneMachineLists() throws IOException {
    String options =
        "lines --exclude list.txt --skip 7 --shards 2 --removed " + folder.resolve("removed-by-");
    local(options + "one");
    onSpark(options + "many");
    assertThat(folder.resolve("removed-by-many"))
        .hasSameBinaryContentAs(folder.resolve("removed-by-one"))
        .content(ISO_8859_1)
        .contains("\tskip\t", "\texclude\t", "\tduplicate\t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bad.jsonl -k url",
        "jsonl -k href",
        "csv -k href",
        "missing.txt",
        "page.html",
        "lines --exclude page.html",
        "list.txt --exclude list.txt --exclude paths.txt",
        "delta",
        "lines -k href --exclude old.json"
      })
  void aBadInputGivesTheSameLineAndLeavesNoDirectory(String input) throws IOException {
    Folders.write(data.resolve("bad.jsonl"), "{\"url\":\"a\"}\n".repeat(3000) + "{\"url\":\n");
    String options = input + " --part-size 1M";
    Throwable expected = catchThrowable(() -> local(options));
    assertThatThrownBy(() -> onSpark(options))
        .isInstanceOf(UrlOnceException.class)
        .hasMessage(expected.getMessage());
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--seen s", "--resume", "--method sort", "-D d", "-m 1G", "--exclude -"})
  void whatSparkCannotServeIsWrongUsage(String option) {
    assertThatThrownBy(() -> onSpark("lines " + option))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("Spark");
  }

  static Stream<String> drawnOptions() {
    Random random = new Random(Long.getLong("seed", 1));
    List<List<String>> choices =
        List.of(
            List.of("lines", "lines", "csv -k url", "jsonl -k url"),
            List.of("--part-size 30K", "--shards 3", "--shards 2 --compress gzip"),
            List.of("", "--ignore fragment,tracking", "--ignore ids", "--by host"),
            List.of(
                "", "--exclude-hosts hosts.txt", "--only-hosts hosts.txt", "--match 1", "--skip #"),
            List.of("", "--keep last", "--keep shortest"),
            List.of("", "--max-per-key 3"),
            List.of("", "", "--sort", "--sort-by host --reverse"),
            List.of("", "", "--add-key", "--print-key -c", "--intersect list.txt"));
    return Stream.generate(
            () ->
                choices.stream()
                    .map(each -> each.get(random.nextInt(each.size())))
                    .filter(words -> !words.isEmpty())
                    .collect(Collectors.joining(" ")))
        .limit(Integer.getInteger("runs", Boolean.getBoolean("thorough") ? 24 : 8));
  }

  @Test
  void aPatternIsExpandedAndAFileWithALargeWindowIsRead() throws IOException {
    try (OutputStream out =
        new com.github.luben.zstd.ZstdOutputStream(Files.newOutputStream(folder.resolve("a:1.zst")))
            .setLong(28)) {
      out.write("a\nb\n".repeat(100_000).getBytes(UTF_8));
    }
    Folders.write(folder.resolve("b.zst"), "c\n");
    Folders.write(folder.resolve("other"), "d\n");
    onSpark("file://" + folder + "/{a,b}*.zs? --part-size 1M");
    assertThat(folder.resolve("spark/part-00000.txt")).hasContent("a\nb");
    assertThat(Folders.read(folder.resolve("spark"))).hasSize(2);
  }

  @Test
  void aTimeoutIsAnErrorThatNamesItsFile() {
    assertThat(
            UrlOnceException.about(
                "hdfs://in", new java.net.SocketTimeoutException("Read timed out")))
        .isInstanceOf(UrlOnceException.class)
        .hasMessage("hdfs://in: Read timed out");
  }

  /** Joins the parts under one header. Each part must begin with that header. */
  private static String joined(Map<String, String> parts) {
    String first = parts.values().iterator().next();
    String header =
        parts.keySet().iterator().next().endsWith(".csv")
            ? first.substring(0, first.indexOf("url\r\n") + 5)
            : "";
    assertThat(parts.values()).allMatch(part -> part.startsWith(header));
    return header
        + parts.values().stream()
            .map(part -> part.substring(header.length()))
            .collect(Collectors.joining());
  }

  private Totals local(String options) throws IOException {
    RunCommand command = new RunCommand();
    Main.configure(new CommandLine(command))
        .parseArgs(words(options, "local").toArray(new String[0]));
    return UrlOnce.run(command.job(name -> Input.file(Path.of(name)), Path::of).build());
  }

  private Totals onSpark(String options) throws IOException {
    CommandLine.ParseResult parsed = SparkMain.parse(words(options, "spark"));
    return SparkMain.run(spark, SparkMain.job(parsed), parsed);
  }

  private List<String> words(String options, String output) {
    Stream<String> typed =
        Pattern.compile(" ")
            .splitAsStream(options)
            .map(
                word ->
                    word.matches("lines|rows|seeds|csv|jsonl|\\w+\\.\\w+")
                        ? data.resolve(word).toString()
                        : word);
    return Stream.concat(typed, Stream.of("--output-dir", folder.resolve(output).toString()))
        .toList();
  }
}
