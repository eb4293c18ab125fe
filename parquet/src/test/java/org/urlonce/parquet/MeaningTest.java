package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnce;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.Disk;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.RowShards;
import org.urlonce.read.source.DirectoryFilter;
import org.urlonce.read.source.LocalFinder;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Keys are compared as the values that they are, and an output says nothing false about its rows.
 */
@Timeout(120)
class MeaningTest extends DuckTest {
  private static final String TWICE = "SELECT 'u' || (i // 2) AS url, i AS n FROM range(4) t(i)";
  private static final String RANGE =
      "{\"index_columns\": [{\"kind\": \"range\", \"name\": %s, \"start\": %d, \"stop\": %d, \"step\": 1}], \"more\": \"\u00e9\"}";

  @Test
  void onlyStringsAreTrimmedAndBinaryKeysAreReadBack() throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT v AS url, encode(v) AS id FROM unnest(['a', ' a', 'a' || chr(9), '\\x2061', 'a']) t(v)",
            "");
    Supplier<JobBuilder> byId = () -> Job.builder().input(Input.file(in)).key("id");
    assertThat(keys(byUrl(in))).hasLineCount(2);
    assertThat(keys(byId.get())).hasLineCount(4);
    assertThat(
            keys(
                byId.get()
                    .exclude(
                        Input.file(Files.writeString(folder.resolve("keys"), keys(byId.get()))))))
        .isEmpty();
  }

  @Test
  void anInstantIsOneKeyInAnyUnit() throws Exception {
    for (String type : List.of("TIMESTAMP_MS", "TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMPTZ")) {
      write("in/" + type, "SELECT '1969-05-31 12:00:00.25+00'::%s AS url".formatted(type), "");
    }
    assertThat(keys(byUrl(folder.resolve("in")))).isEqualTo("1969-05-31T12:00:00.250Z\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "i - 3",
        "(i * 3e18)::UBIGINT",
        "i / 4",
        "(i - 3)::DECIMAL(20, 2)",
        "DATE '1969-12-30' + i::INT",
        "make_timestamp(i - 3)",
        "if(i = 4, 'inf'::DOUBLE, i)"
      })
  void aValueOfAnyTypeRanks(String value) throws Exception {
    Path in =
        write(
            "in.parquet",
            "SELECT 'u' AS url, i, %s AS v FROM unnest([1, 4, 0, 2]) t(i)".formatted(value),
            "");
    assertThat(rows("SELECT i FROM '%s'".formatted(run(byUrl(in).keep(Keep.max("v"))))))
        .containsExactly("(4,)");
    assertThat(rows("SELECT i FROM '%s'".formatted(run(byUrl(in).keep(Keep.min("v"))))))
        .containsExactly("(0,)");
  }

  @Test
  void aFaultNamesItsRowAndASurveyNeedsNoOneSchema() throws Exception {
    Path in =
        write(
            "in/0.parquet",
            "SELECT 'u' || chr(10) AS url, if(i = 9000, 'x', '1') AS v FROM range(9999) t(i)",
            "");
    assertThatThrownBy(() -> keys(byUrl(in).keep(Keep.max("v")).memory(Size.mebibytes(8))))
        .hasMessageContaining("row 9001: 'x'");
    write("in/1.parquet", TWICE, "");
    assertThat(
            UrlOnce.survey(
                    byUrl(in.getParent()).output(Output.file(folder.resolve("s.json"))).build())
                .records())
        .isEqualTo(10_003);
  }

  @Test
  void filesJoinIfTheyDifferOnlyInNullsAndInTheNameOfAnElement() throws Exception {
    String rows =
        "SELECT 'u' || i AS url, {'a': i, 'b': [i]} AS s, %s AS t FROM range(%d, %d) t(i)";
    Path first =
        write(
            "a.parquet",
            rows.formatted("if(i = 1, NULL, [i, NULL])", 0, 2),
            "KV_METADATA {'parquet.avro.schema': 'x'}");
    Path second = write("b.parquet", rows.formatted("[i]", 2, 4), "");
    List<String> expected = rows("FROM read_parquet(['%s', '%s'])".formatted(first, second));
    requireAll(first, List.of("url", "s"));
    requireAll(second, List.of("t"));
    editFooter(second, footer -> footer.replace("element", "members"));
    Path out = run(byUrl(first).input(Input.file(second)));
    assertThat(rows("FROM '%s'".formatted(out))).isEqualTo(expected);
    assertThat(metadata(out)).isEmpty();

    Path other = write("c.parquet", rows.formatted("['x']", 2, 4), "");
    assertThatThrownBy(() -> run(byUrl(first).input(Input.file(other))))
        .hasMessageContainingAll("c.parquet", "'t.list.element'");
  }

  static Stream<Arguments> meanings() {
    String labels =
        "{\"info\": {\"features\": {\"n\": {\"names\": %s, \"_type\": \"ClassLabel\"}}}}";
    String geo = "{\"columns\": {\"n\": {\"crs\": %s, \"bbox\": [%d]}}}";
    return Stream.of(
        Arguments.of(
            "ARROW:schema", arrow(0, false, "1"), arrow(0, false, "2"), arrow(1, false, "1")),
        Arguments.of(
            "huggingface",
            labels.formatted("[\"a\", \"b\"]"),
            labels.formatted("[\"a\",\"b\"]"),
            labels.formatted("[\"b\", \"a\"]")),
        Arguments.of(
            "geo",
            geo.formatted("null", 1),
            geo.formatted("null", 2),
            geo.formatted("{\"id\": 3857}", 1)),
        Arguments.of("org.apache.spark.version", "3.5.1", "4.0.0", "2.4.8"),
        Arguments.of(
            "PANDAS_ATTRS",
            "{\"unit\": \"m\"}",
            "{\"by\": 1, \"unit\": \"m\"}",
            "{\"unit\": \"ft\"}"),
        Arguments.of("length_unit", "m", "m", "km"));
  }

  @ParameterizedTest
  @MethodSource("meanings")
  void filesWhoseValuesMeanDifferentThingsShareNoOutput(
      String key, String value, String alike, String other) throws Exception {
    String rows = TWICE.replace(" FROM", ", DATE '1500-01-01' AS day FROM");
    Function<Path, JobBuilder> with =
        second -> byUrl(folder.resolve("a")).input(Input.file(second));
    write("a", rows, pair(key, value));
    assertThat(footerOf(run(with.apply(write("b", rows, pair(key, alike))))).num_rows).isEqualTo(2);
    Path differs = write("c", rows, pair(key, other));
    assertThatThrownBy(() -> run(with.apply(differs)))
        .hasMessageContainingAll(differs.toString(), "two meanings");
    assertThat(keys(with.apply(differs))).hasLineCount(2);
  }

  @Test
  void whatDroppingRowsMakesFalseIsMendedAlsoInArrowsCopy() throws Exception {
    String pandas = RANGE.formatted("null", 0, 4);
    String geo =
        "{\"columns\": {\"n\": {\"bbox\": [0, 1], \"geometry_types\": [\"Point\"], \"covering\": {\"bbox\": {}}}}}";
    Path in =
        write(
            "in.parquet",
            TWICE,
            "KV_METADATA {pandas: '%s', geo: '%s', 'ARROW:schema': '%s'}"
                .formatted(pandas, geo, arrow(0, false, pandas)));
    assertThat(metadata(run(Job.builder().input(Input.file(in)).key("n")))).isEqualTo(metadata(in));
    Map<String, String> mended = metadata(run(byUrl(in)));
    assertThat(mended.get("pandas"))
        .isEqualToIgnoringWhitespace("{\"index_columns\": [], \"more\": \"\u00e9\"}");
    assertThat(mended.get("geo"))
        .isEqualToIgnoringWhitespace(
            "{\"columns\": {\"n\": {\"geometry_types\": [], \"covering\": {\"bbox\": {}}}}}");
    assertThat(new ArrowSchema(mended.get("ARROW:schema")).metadata())
        .containsEntry("pandas", mended.get("pandas"));
  }

  @ParameterizedTest
  @CsvSource({"'\"id\"', 0", "null, 100"})
  void anIndexThatLabelsTheRowsIsNotLostInSilence(String name, int start) throws Exception {
    Path in = write("in.parquet", TWICE, pair("pandas", RANGE.formatted(name, start, start + 4)));
    assertThatThrownBy(() -> run(byUrl(in)))
        .hasMessageContainingAll("in.parquet", "pandas index", "--format parquet");
    assertThat(metadata(run(byUrl(in).format(Format.PARQUET))).get("pandas"))
        .doesNotContain("range");
  }

  @Test
  void orderedLabelsKeepTheirOrder() throws Exception {
    String rows = "SELECT 'u' || least(i, 2) AS url, %s[i %% 3 + 1] AS n FROM range(300) t(i)";
    Path in =
        write(
            "a.parquet",
            rows.formatted("['low', 'mid', 'high']"),
            pair("ARROW:schema", arrow(0, true, "")));
    Path out = run(byUrl(in).exclude(Input.file(Files.writeString(folder.resolve("list"), "u0"))));
    assertThat(rows("SELECT n FROM '%s'".formatted(out))).containsExactly("(mid,)", "(high,)");
    assertThat(new String(Files.readAllBytes(out), ISO_8859_1))
        .matches("(?s).*low.{4}mid.{4}high.*");
    Path other =
        write(
            "b.parquet",
            rows.replace("'u'", "'v'").formatted("['high', 'mid', 'low']"),
            pair("ARROW:schema", arrow(0, true, "")));
    assertThatThrownBy(() -> run(byUrl(in).input(Input.file(other))))
        .hasMessageContainingAll("ordered labels", "'n'");
  }

  @Test
  void anUnknownTypeAndMetadataThatAreNoTextAreCopied() throws Exception {
    Path in =
        write(
            "in.parquet",
            TWICE.replace("i AS n", "uuid() AS n"),
            "KV_METADATA {note: '\\xFF\\xFEab'::BLOB}");
    // A column's logical type is its last field: a union, here of the empty struct 14.
    editFooter(in, footer -> footer.replace("\u00ec\0\0\0", "\f~\0\0\0"));
    assertThat(new String(Files.readAllBytes(run(byUrl(in))), ISO_8859_1))
        .contains("\f~\0\0\0", "\u00ff\u00feab");
    assertThatThrownBy(() -> keys(Job.builder().input(Input.file(in)).key("n")))
        .hasMessageContaining("not known");
  }

  @Test
  void oldLz4IsReadWithHadoopsFramesOrWithout() throws IOException {
    Slice page = Slice.of("https://example.com/\n".repeat(500).getBytes(UTF_8));
    for (CompressionCodec codec : List.of(CompressionCodec.LZ4, CompressionCodec.LZ4_RAW)) {
      Bytes packed = new Bytes();
      Codecs.pack(codec, page, packed);
      Slice unpacked = Slice.of(new byte[page.length()]);
      Codecs.unpack(CompressionCodec.LZ4, new Slice().set(packed), unpacked);
      assertThat(unpacked.toArray()).isEqualTo(page.toArray());
    }
  }

  private Path run(JobBuilder job) throws IOException {
    Path out = folder.resolve("out.parquet");
    UrlOnce.run(job.output(Output.file(out)).build());
    return out;
  }

  private static String pair(String key, String value) {
    return "COMPRESSION uncompressed, KV_METADATA {'%s': '%s'}".formatted(key, value);
  }

  private static Map<String, String> metadata(Path file) throws IOException {
    return Stream.ofNullable(footerOf(file).key_value_metadata)
        .flatMap(List::stream)
        .collect(Collectors.toMap(pair -> pair.key, pair -> pair.value));
  }

  /**
   * Arrow's schema of a column n: durations in some unit, or ordered labels. It has a copy of
   * pandas's metadata.
   */
  private static String arrow(int unit, boolean isOrdered, String pandas) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    int dictionary =
        isOrdered ? DictionaryEncoding.createDictionaryEncoding(out, 0, 0, true, (short) 0) : 0;
    int field =
        Field.createField(
            out,
            out.createString("n"),
            true,
            isOrdered ? Type.Utf8 : Type.Duration,
            Duration.createDuration(out, (short) unit),
            dictionary,
            0,
            0);
    int note = KeyValue.createKeyValue(out, out.createString("pandas"), out.createString(pandas));
    int schema =
        Schema.createSchema(
            out,
            (short) 0,
            Schema.createFieldsVector(out, new int[] {field}),
            Schema.createCustomMetadataVector(out, new int[] {note}),
            0);
    out.finish(Message.createMessage(out, (short) 4, MessageHeader.Schema, schema, 0, 0));
    byte[] message = out.sizedByteArray();
    return Base64.getEncoder()
        .encodeToString(new Bytes().addInt(-1).addInt(message.length).add(message).toArray());
  }

  /**
   * Rewrites a file so that the named columns, which hold no nulls, are marked as required. DuckDB
   * itself marks every column as optional.
   */
  private void requireAll(Path file, List<String> names) throws IOException {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    try (RandomFile bytes =
            new LocalFinder(new Disk())
                .find(Input.file(file), new DirectoryFilter(List.of()), 0)
                .get(0)
                .openRandom();
        TempSpace space = new TempSpace(new Disk(), folder, 1 << 20, 0)) {
      ParquetFile old = ParquetFile.open(bytes, 1 << 30);
      old.footer().schema.stream()
          .filter(each -> names.contains(each.name))
          .forEach(each -> each.repetition_type = FieldRepetitionType.REQUIRED);
      List<Column> columns = Column.all(old.footer().schema);
      int rows = (int) old.footer().num_rows;
      RowShards shards = new RowShards(1);
      IntStream.range(0, rows).forEach(row -> shards.set(row, 0));
      GroupRows all = GroupRows.of(shards, 0, rows, 0, 1);
      try (ParquetOutput output =
          new ParquetOutput(
              copy, old.footer().schema, columns.size(), old.footer().key_value_metadata, space)) {
        OrderedExecutor steps = new OrderedExecutor(new Budget(1 << 30, 1));
        Iterator<Column> targets = columns.iterator();
        steps.run(
            () ->
                !targets.hasNext()
                    ? null
                    : turn -> {
                      Column target = targets.next();
                      ChunkCopy chunk =
                          new ChunkCopy("", old, 0, columns.indexOf(target), target, all, 1);
                      output.add(
                          chunk,
                          rows,
                          chunk.run(turn, steps, space, shard -> output.stream()).get(0));
                      return () -> {};
                    });
        output.finish();
      }
    }
    Files.write(file, copy.toByteArray());
  }

  private static FileMetaData footerOf(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart(bytes), bytes.length));
  }

  private static void editFooter(Path file, UnaryOperator<String> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = footerStart(bytes);
    String footer = new String(bytes, start, bytes.length - Long.BYTES - start, ISO_8859_1);
    byte[] edited = edit.apply(footer).getBytes(ISO_8859_1);
    assertThat(edited).isNotEqualTo(footer.getBytes(ISO_8859_1));
    Files.write(
        file,
        new Bytes()
            .add(bytes, 0, start)
            .add(edited)
            .addInt(edited.length)
            .addInt(ParquetFile.MAGIC)
            .toArray());
  }

  private static int footerStart(byte[] file) {
    return file.length - Long.BYTES - Words.getInt(file, file.length - Long.BYTES);
  }
}
