package org.urlonce.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Compression;
import org.urlonce.FaultSweep;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
import org.urlonce.Method;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;

/** Rows are copied whole and right, whatever their types, codecs and sizes. */
@Timeout(120)
class ParquetTest extends DuckTest {
  /** Rows of many types, in which each URL comes about three times and some are null. */
  private static final String ROWS =
      """
      SELECT i AS n,
        CASE WHEN i % 17 > 0 THEN 'https://example.com/' || (i * 7919 % 1500) END AS url,
        {'id': i::UINTEGER * 800000, 'page': {'Link': 'a\tb\\' || chr(10) || (i % 40)}} AS meta,
        CASE WHEN i % 5 > 0 THEN [[i, NULL], [], NULL, range(i % 7)] END AS lists,
        MAP {'k' || (i % 3): {'x': [i / 8]}} AS map,
        (i - 2500)::DECIMAL(9, 2) AS small, ((i - 2500) * 1e20)::DECIMAL(38, 4) AS large,
        TIMESTAMP '2024-01-01' + to_hours(i) AS stamp, (TIMESTAMP '2024-01-01' + to_seconds(i))::TIMESTAMP_NS AS nanos,
        DATE '1969-01-01' + i::INT AS day, to_days(i::INT) AS span, i % 3 = 0 AS flag, md5(i::TEXT)::UUID AS uuid,
        CASE WHEN i % 900 = 1 THEN 'nan'::FLOAT ELSE i::FLOAT END AS float, -i::DOUBLE AS double,
        unhex(md5(i::TEXT)) AS blob, repeat('é' || i, i % 300) AS text, NULL::INT AS nothing
      FROM range(5000) t(i)
      """;

  private static final String FIRST =
      "url IS NULL OR row_number() OVER (PARTITION BY url ORDER BY n) = 1";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uncompressed",
        "snappy",
        "gzip",
        "zstd",
        "lz4",
        "brotli",
        "snappy, PARQUET_VERSION v2"
      })
  void rowsSchemaMetadataAndCodecAreKeptAndStatisticsAreTrue(String codec) throws Exception {
    Path in =
        write(
            "in.parquet",
            ROWS,
            "ROW_GROUP_SIZE 2048, KV_METADATA {note: 'mine'}, COMPRESSION " + codec);
    Path out = folder.resolve("out.parquet");
    Path dropped = folder.resolve("dropped.parquet");
    UrlOnce.run(byUrl(in).output(Output.file(out)).duplicates(dropped).threads(3).build());
    assertSame("FROM '%s'".formatted(out), "FROM '%s' QUALIFY %s ORDER BY n".formatted(in, FIRST));
    assertSame(
        "FROM '%s'".formatted(dropped),
        "FROM '%s' QUALIFY NOT (%s) ORDER BY n".formatted(in, FIRST));
    for (String query :
        List.of(
            "SELECT * EXCLUDE file_name FROM parquet_schema('%s')",
            "SELECT key, value FROM parquet_kv_metadata('%s')",
            "SELECT DISTINCT compression FROM parquet_metadata('%s')")) {
      assertSame(query.formatted(out), query.formatted(in));
    }
    for (String column : List.of("url", "meta.id", "small", "large", "stamp", "day", "uuid")) {
      assertSame(
          "SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('%s') WHERE row_group_id = 0 AND path_in_schema = '%s'"
              .formatted(out, column.replace(".", ", ")),
          "SELECT min(%2$s)::TEXT, max(%2$s)::TEXT, count(*) - count(%2$s) FROM '%1$s' WHERE n < 2048"
              .formatted(out, column));
    }
    // A filter skips row groups by their statistics.
    for (String filter :
        List.of("float > 1e9", "double = 0", "text > 'é9'", "blob > '\\xF0'::BLOB")) {
      assertSame(
          "SELECT n FROM '%s' WHERE %s".formatted(out, filter),
          "SELECT n FROM (FROM '%s' QUALIFY %s) WHERE %s ORDER BY n".formatted(in, FIRST, filter));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "SIEVE", "PARTITION", "SORT"})
  void everyMethodServesShardsListsAndAnEmptiedFileInLittleMemory(Method method) throws Exception {
    Path in = write("in/0.parquet", ROWS, "ROW_GROUP_SIZE 2048");
    write("in/1.parquet", "FROM '%s' WHERE url IS NOT NULL".formatted(in), "");
    write("in/2.parquet", ROWS + " LIMIT 0", "");
    Path list =
        write("list.parquet", "SELECT url AS link FROM '%s' WHERE n < 100".formatted(in), "");
    Path out = folder.resolve("out");
    Totals totals =
        UrlOnce.run(
            byUrl(in.getParent())
                .exclude(Input.file(list))
                .listKey("1")
                .method(method)
                .memory(Size.kibibytes(64))
                .output(Output.directory(out))
                .build());
    assertThat(totals.tempBytes()).isPositive();
    assertSame(
        "FROM '%s/0.parquet'".formatted(out),
        "FROM '%s' WHERE url IS NULL OR url NOT IN (FROM '%s' WHERE link IS NOT NULL) QUALIFY %s ORDER BY n"
            .formatted(in, list, FIRST));
    for (String emptied : List.of("1", "2")) {
      assertSame(
          "DESCRIBE FROM '%s/%s.parquet'".formatted(out, emptied),
          "DESCRIBE FROM '%s'".formatted(in));
      assertThat(rows("FROM '%s/%s.parquet'".formatted(out, emptied))).isEmpty();
    }
  }

  /** Pages end in the middle of batches and of lists, and some dictionaries overflow. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROW_GROUP_SIZE 1000000, COMPRESSION zstd",
        "ROW_GROUP_SIZE 2048",
        "ROW_GROUP_SIZE 50000, PARQUET_VERSION v2"
      })
  void manyShortRowsKeepTheirValuesAndBounds(String options) throws Exception {
    Path in =
        write(
            "in.parquet",
            """
            SELECT i AS n, CASE WHEN i % 101 > 0 THEN 'https://example.com/' || md5((hash(i) % 60000)::TEXT) END AS url,
              CASE WHEN hash(-i) % 3 > 0 THEN 'lang-' || i // 900 END AS lang, hash(i) AS id,
              (hash(i) % 2001)::INT - 1000 AS width, ((hash(i) % 2001)::INT - 1000) / 7 AS score,
              list_transform(range(i % 9), lambda k: CASE WHEN k <> 3 THEN 'tag ' || hash(i, k) % 90000 END) AS tags
            FROM range(120000) t(i)
            """,
            options);
    Path out = folder.resolve("out.parquet");
    UrlOnce.run(byUrl(in).keep(Keep.max("score")).output(Output.file(out)).threads(3).build());
    String best = FIRST.replace("BY n", "BY score DESC, n");
    String digest =
        "SELECT count(*), sum(hash(rows)) FROM (SELECT *, row_number() OVER () FROM (%s)) rows";
    assertSame(
        digest.formatted("FROM '%s'".formatted(out)),
        digest.formatted("FROM '%s' QUALIFY %s ORDER BY n".formatted(in, best)));
    for (String column :
        List.of("url::TEXT", "lang::TEXT", "id::UBIGINT", "width::INT", "score::DOUBLE")) {
      String[] parts = column.split("::", -1);
      assertSame(
          "SELECT min(stats_min_value::%3$s), max(stats_max_value::%3$s), sum(stats_null_count) FROM parquet_metadata('%1$s') WHERE path_in_schema = '%2$s'"
              .formatted(out, parts[0], parts[1]),
          "SELECT min(%2$s), max(%2$s), count(*) - count(%2$s) FROM '%1$s'"
              .formatted(out, parts[0]));
    }
  }

  @Test
  void urlsAreExtractedFromAllColumnsOfStrings() throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT 1 AS n, 'see https://a.com/x, too' AS text, {'link': 'https://b.com/'} AS meta",
            "");
    assertThat(keys(Job.builder().input(Input.file(in)).extract(true)))
        .isEqualTo("https://a.com/x\nhttps://b.com/\n");
  }

  @Test
  void filesJoinInOneOutputWhichMayReplaceOneOfThem() throws Exception {
    Path first = write("a.parquet", ROWS + " LIMIT 700", "COMPRESSION zstd");
    Path second = write("b.parquet", ROWS + " OFFSET 700", "");
    List<String> last =
        rows(
            "SELECT n FROM (%s) QUALIFY %s ORDER BY n"
                .formatted(ROWS, FIRST.replace("BY n", "BY -n")));
    UrlOnce.run(
        byUrl(first).input(Input.file(second)).keep(Keep.LAST).output(Output.file(first)).build());
    assertThat(rows("SELECT n FROM '%s'".formatted(first))).isEqualTo(last);
    Path other = write("c.parquet", "SELECT 'a' AS url", "");
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    byUrl(first)
                        .input(Input.file(other))
                        .output(Output.file(folder.resolve("out")))
                        .build()))
        .hasMessageContaining("different schemas");
    assertThat(keys(byUrl(first).input(Input.file(other)))).endsWith("\na\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  void eachRowIsCopiedToTheShardOfItsKeyInOneRead(int shards) throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT * REPLACE ('https://h' || (n %% 2000) || '.com/' AS url) FROM (%s)"
                .formatted(ROWS),
            "ROW_GROUP_SIZE 2048");
    Path rows = folder.resolve("rows");
    Path keys = folder.resolve("keys");
    Totals totals =
        UrlOnce.run(
            byUrl(in).output(Output.shards(rows, shards, Compression.NONE)).threads(3).build());
    Totals single =
        UrlOnce.run(byUrl(in).output(Output.file(folder.resolve("one.parquet"))).build());
    UrlOnce.run(
        byUrl(in).printKey(true).output(Output.shards(keys, shards, Compression.NONE)).build());
    assertThat(totals.readBytes()).isLessThan(single.readBytes() * 11 / 10);
    assertThat(totals.tempBytes()).isZero();
    assertSame(
        "FROM '%s/*.parquet' ORDER BY n".formatted(rows), "FROM '%s' WHERE n < 2000".formatted(in));
    for (int shard = 0; shard < shards; shard++) {
      assertThat(rows("SELECT url FROM '%s/shard-%05d.parquet'".formatted(rows, shard)))
          .map(row -> row.substring(2, row.length() - 3))
          .isEqualTo(Files.readAllLines(keys.resolve("shard-%05d.txt".formatted(shard))));
    }
    // In less memory, the shards are made a few at a time.
    Path tight = folder.resolve("tight");
    UrlOnce.run(
        byUrl(in)
            .output(Output.shards(tight, shards, Compression.NONE))
            .memory(Size.mebibytes(20))
            .build());
    assertThat(tight.resolve("shard-00002.parquet"))
        .hasSameBinaryContentAs(rows.resolve("shard-00002.parquet"));
  }

  @Test
  void aColumnThatIsLargerThanTheMemoryIsWrittenAsItIsMade() throws Exception {
    write(
        "plain.parquet",
        "SELECT 'u' || (i % 50000) AS url, repeat(md5(i::TEXT), 20) AS a, a || 'b' AS b FROM range(60000) t(i)",
        "COMPRESSION uncompressed");
    Path in = folder.resolve("in.parquet");
    UrlOnce.run(
        Job.builder()
            .input(Input.file(folder.resolve("plain.parquet")))
            .key("a")
            .output(Output.file(in))
            .build());
    Path out = folder.resolve("out.parquet");
    Totals totals =
        UrlOnce.run(
            byUrl(in).output(Output.file(out)).memory(Size.mebibytes(40)).threads(3).build());
    assertThat(totals.tempBytes()).isLessThan(Files.size(out) / 20);
    assertSame(
        "SELECT url, md5(a || b) FROM '%s'".formatted(out),
        "SELECT url, md5(a || b) FROM '%s' LIMIT 50000".formatted(in));
  }

  @Test
  void aDictionaryIsKeptWhereItPaysAndHoldsNothingOfTheRowsThatAreGone() throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT 'https://a/' || (i % 300) AS url, CASE WHEN i < 300 THEN 'kept' || (i % 3) ELSE 'secret' END AS note FROM range(9000) t(i)",
            "COMPRESSION uncompressed");
    Path out = folder.resolve("out.parquet");
    UrlOnce.run(byUrl(in).output(Output.file(out)).build());
    String indexed =
        "SELECT path_in_schema FROM parquet_metadata('%s') WHERE encodings LIKE '%%DICTIONARY%%'";
    assertThat(rows(indexed.formatted(in))).containsExactly("(url,)", "(note,)");
    assertThat(rows(indexed.formatted(out))).containsExactly("(note,)");
    assertSame("FROM '%s'".formatted(out), "FROM '%s' LIMIT 300".formatted(in));
    assertThat(Files.readString(out, StandardCharsets.ISO_8859_1))
        .contains("kept2")
        .doesNotContain("secret");
  }

  @Test
  void aFileThatLosesNoRowIsCopiedOnceItsPagesAreChecked() throws Exception {
    Path in = write("in/0.parquet", ROWS + " LIMIT 1000", "");
    UrlOnce.run(byUrl(in).output(Output.directory(folder.resolve("out"))).build());
    assertThat(folder.resolve("out/0.parquet")).hasSameBinaryContentAs(in);
    byte[] bytes = Files.readAllBytes(in);
    Arrays.fill(bytes, 8, 40, (byte) -1);
    Files.write(in, bytes);
    assertThatThrownBy(
            () -> UrlOnce.run(byUrl(in).output(Output.directory(folder.resolve("bad"))).build()))
        .hasMessageContaining("damaged");
  }

  @Test
  void aColumnThatOnlyFoldersHoldIsNotLost() throws Exception {
    Path table =
        write(
            "table", "SELECT 'u' || i AS url, i % 2 AS odd FROM range(4) t(i)", "PARTITION_BY odd");
    Path out = folder.resolve("out.parquet");
    assertThatThrownBy(() -> UrlOnce.run(byUrl(table).output(Output.file(out)).build()))
        .hasMessageContainingAll("odd=0", "odd=1", "--output-dir");
    assertThat(keys(byUrl(table))).hasLineCount(4);
    UrlOnce.run(byUrl(table).output(Output.directory(folder.resolve("kept"))).build());
    String both = "SELECT url, odd FROM '%s/*/*.parquet' ORDER BY url";
    assertSame(both.formatted(folder.resolve("kept")), both.formatted(table));
    UrlOnce.run(byUrl(table).format(Format.PARQUET).output(Output.file(out)).build());
    assertThat(rows("FROM '%s'".formatted(out))).hasSize(4);
  }

  @Test
  void aKeyIsAnyColumnOrFieldOfAStruct() throws Exception {
    Path in = write("in.parquet", ROWS + " LIMIT 1 OFFSET 3", "");
    JobBuilder job = Job.builder().input(Input.file(in));
    List.of("META.page.link", "1", "meta.id", "small", "day", "flag").forEach(job::key);
    assertThat(keys(job)).isEqualTo("a\t b\\%0A3\t3\t2400000\t-2497.00\t1969-01-04\ttrue\n");
    assertThatThrownBy(() -> keys(Job.builder().input(Input.file(in)).key("lists")))
        .hasMessageContainingAll("'lists'", "a list or a map");
    assertThatThrownBy(() -> keys(Job.builder().input(Input.file(in)).key("meta.page.lnk")))
        .hasMessageContaining("did you mean 'meta.page.Link'?");
  }

  @Test
  void whatParquetCannotBeIsAUsageErrorThatSaysWhy() throws Exception {
    Path in = write("in.parquet", ROWS, "");
    Output out = Output.file(folder.resolve("out.parquet"));
    for (JobBuilder job :
        List.of(
            byUrl(in).output(out).order(Order.KEY),
            byUrl(in).output(out).count(true),
            byUrl(in).output(Output.stream("out", OutputStream.nullOutputStream())),
            byUrl(in).output(Output.file(folder.resolve("out.txt"))),
            byUrl(in)
                .output(
                    Output.parts(folder.resolve("out"), Size.mebibytes(1), Compression.NONE)))) {
      assertThatThrownBy(() -> UrlOnce.run(job.build()))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("--print-key");
    }
    assertThatThrownBy(() -> UrlOnce.run(byUrl(in).printKey(true).output(Output.file(in)).build()))
        .isInstanceOf(UsageException.class);
    assertThatThrownBy(
            () ->
                keys(
                    Job.builder()
                        .key("url")
                        .input(
                            Input.stream(
                                "pipe", new ByteArrayInputStream(Files.readAllBytes(in))))))
        .hasMessageContaining("pipe: Parquet is read from its end");
  }

  @Test
  void aPageThatIsTooLargeIsRefusedWithAMemoryThatIsEnough() throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT i::TEXT AS url, repeat(i::TEXT, 2000) AS text FROM range(4000) t(i)",
            "");
    Path larger =
        write(
            "larger.parquet",
            "SELECT repeat(i::TEXT, 3000) AS url, 'x' AS text FROM range(4000) t(i)",
            "");
    JobBuilder job =
        byUrl(in).input(Input.file(larger)).output(Output.file(folder.resolve("out.parquet")));
    String refusal =
        catchThrowable(() -> UrlOnce.run(job.memory(Size.mebibytes(20)).build())).getMessage();
    assertThat(refusal).contains(".parquet: ", "needs --memory ");
    assertThat(UrlOnce.run(job.memory(Size.parse(refusal.replaceFirst(".* ", ""))).build()).kept())
        .isEqualTo(8000);
  }

  /** Some bytes of a footer, such as its statistics, are never read or cannot be checked. */
  @Test
  void damageIsNeverMoreThanOneLineAndMostIsNoticed() throws Exception {
    Path in = write("in.parquet", "SELECT n, url, lists FROM (%s) LIMIT 60".formatted(ROWS), "");
    UrlOnce.run(byUrl(in).output(Output.file(in)).build());
    byte[] sound = Files.readAllBytes(in);
    Path out = folder.resolve("out.parquet");
    int refused = 0;
    for (int at = 0; at < sound.length; at++) {
      byte[] damaged = at % 10 == 0 ? Arrays.copyOf(sound, at) : sound.clone();
      if (at % 10 > 0) {
        damaged[at] ^= (byte) (1 << at % 8);
      }
      Files.write(in, damaged);
      Files.deleteIfExists(out);
      Throwable failure =
          catchThrowable(() -> UrlOnce.run(byUrl(in).output(Output.file(out)).build()));
      if (failure != null) {
        refused++;
        assertThat(failure)
            .as("at %d", at)
            .isInstanceOf(UrlOnceException.class)
            .hasMessageStartingWith(in + ": ")
            .hasMessageNotContaining("\n");
        assertThat(out).doesNotExist();
      }
    }
    assertThat(refused).isGreaterThan(sound.length / 2);
  }

  @Test
  void eachFaultOfTheDiskEndsInTheRightResultOrAClearErrorThatChangesNothing() throws Exception {
    Path in =
        write("in.parquet", "SELECT n, url FROM (%s) WHERE n %% 1500 < 20".formatted(ROWS), "");
    Path outputs = folder.resolve("outputs");
    FaultSweep.run(
        folder,
        outputs,
        () -> {
          FileUtils.deleteDirectory(outputs.toFile());
          Path out = Files.createDirectory(outputs).resolve("out");
          return byUrl(in)
              .memory(Size.kibibytes(16))
              .tempDirectory(outputs)
              .output(Output.directory(out))
              .duplicates(outputs.resolve("d"))
              .build();
        });
  }
}
