package org.urlonce.format.columns;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.Format;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.Field;
import org.urlonce.format.FieldKeys;
import org.urlonce.format.Head;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.Lookahead;
import org.urlonce.format.MismatchException;
import org.urlonce.format.Names;
import org.urlonce.format.Rendering;
import org.urlonce.format.RowCopier;
import org.urlonce.format.Splitter;
import org.urlonce.format.Texts;
import org.urlonce.format.Values;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * The layout of a file that stores columns. Only the key's columns are read, as {@link RowFrames}.
 *
 * @param parsing the job's settings
 * @param library reads and writes the format
 * @param schema what the file holds
 * @param wanted the columns that are read
 */
public record Columns(
    Parsing parsing, ColumnFormat library, Schema schema, List<ColumnFormat.Wanted> wanted)
    implements Layout, Rendering, RowCopier, Extractor {

  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  public static Head head(String name, Parsing parsing, Lookahead input) throws IOException {
    ColumnFormat format = load(name);
    ColumnFormat.Contents contents;
    try (RandomFile file = input.openFile()) {
      if (file == null) {
        throw new IOException(
            "Parquet is read from its end, so it cannot come from a pipe or be compressed as a whole; name the plain file");
      }
      contents = format.describe(file, input.memory());
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    Schema schema = contents.schema();
    if (!parsing.extract() && parsing.keys().isEmpty() && schema.topLevel().size() > 1) {
      throw Names.needsKey(name, "column", schema.values());
    }
    List<String> key =
        parsing.extract()
            ? schema.strings(name)
            : parsing.keys().isEmpty() ? List.of("1") : parsing.keys();
    List<Integer> columns =
        Names.columns(name, parsing, key, schema.values(), field -> schema.find(name, field));
    List<ColumnFormat.Wanted> wanted = new ArrayList<>();
    for (int column : columns) {
      boolean ranks = wanted.size() == columns.size() - 1 && !parsing.fields().rank().isEmpty();
      wanted.add(
          new ColumnFormat.Wanted(
              column < 0 ? "" : schema.values().get(column),
              wanted.size() < key.size()
                  ? ColumnFormat.Use.KEY
                  : ranks ? ColumnFormat.Use.RANK : ColumnFormat.Use.VALUE));
    }
    Columns layout = new Columns(parsing, format, schema, List.copyOf(wanted));
    long valueBytes =
        wanted.stream().mapToLong(column -> contents.bytes().getOrDefault(column.path(), 0L)).sum();
    input.expectText(valueBytes + RowFrames.USUAL_HEAD_BYTES * contents.rows());
    return new Head(layout).madeBy(layout);
  }

  /** See {@link ColumnFormat#memoryNeeded}. It is 0 for a file of another format. */
  public static long memoryNeeded(String name, RandomFile file, Parsing parsing, int outputs)
      throws IOException {
    if (!Arrays.equals(file.stream(0, Math.min(MAGIC.length, file.size())).readAllBytes(), MAGIC)) {
      return 0;
    }
    List<String> key =
        parsing.keys().isEmpty() && !parsing.extract() ? List.of("1") : parsing.keys();
    return load(name).memoryNeeded(file, parsing.fields().after(key), outputs);
  }

  private static ColumnFormat load(String name) throws UrlOnceException {
    return ServiceLoader.load(ColumnFormat.class, ColumnFormat.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new UrlOnceException(name + ": Parquet needs the library urlonce-parquet"));
  }

  @Override
  public Texts newTexts() {
    Values values = new RowFrames.Reader(wanted, schema.values());
    Field[] fields = Field.array(wanted.size());
    return (row, visitor) -> {
      values.find(row, fields);
      Arrays.stream(fields).forEach(field -> visitor.accept(field.value));
    };
  }

  @Override
  public Format format() {
    return Format.PARQUET;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException {
    return library.rows(
        file.get(), wanted.stream().filter(column -> !column.isMissing()).toList(), budget);
  }

  @Override
  public boolean isCostly() {
    return false;
  }

  @Override
  public RowCopier copier() {
    return this;
  }

  @Override
  public long rowOf(Slice record) {
    return RowFrames.row(record);
  }

  @Override
  public void copy(List<Copy> files, Budget budget, TempSpace space, Listener listener)
      throws IOException {
    library.copy(files, budget, space, listener);
  }

  /**
   * Whether an output may lose row labels that only the metadata hold. Naming the format allows it.
   */
  public boolean dropsIndex() {
    return parsing.format() != null;
  }

  @Override
  public long codeBytes() {
    return 20 << 20;
  }

  @Override
  public Rendering rendering() {
    return this;
  }

  @Override
  public Splitter newSplitter() {
    return new RowFrames();
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(
        new RowFrames.Reader(wanted, schema.values()),
        Math.max(1, parsing.keys().size()),
        parsing,
        steps);
  }

  @Override
  public String endAfter(byte last) {
    return "";
  }

  @Override
  public String tooLong() {
    return "the key is";
  }

  @Override
  public String lineName() {
    return "row";
  }

  @Override
  public int linesBetween(byte[] records, int from, int to) {
    return RowFrames.count(records, from, to);
  }

  @Override
  public List<String> names(Slice record) {
    return schema.topLevel();
  }

  @Override
  public Layout join(Layout other) throws MismatchException {
    return equals(other)
        ? this
        : new Columns(parsing, library, schema.join(((Columns) other).schema), wanted);
  }
}
