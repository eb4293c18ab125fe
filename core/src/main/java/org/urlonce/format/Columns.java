package org.urlonce.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.RandomFile;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of a file that stores columns. Only the key's columns are read, as a line for each
 * row. The row's number in that line is how it is found again, to be copied.
 *
 * <pre>
 * line  = number of the row, and for each value a tab and the value
 * value = its text, with tab, LF and backslash as \t, \n and \\; nothing for null
 * </pre>
 *
 * @param parsing the job's settings
 * @param copier reads and writes the format
 * @param schema what must be the same in files whose rows share an output
 * @param wanted the columns that are read
 */
public record Columns(Parsing parsing, ColumnFormat copier, String schema, List<String> wanted)
    implements Layout, Extractor {
  /** The phase in which rows are copied. */
  public static final String COPYING = "copying";

  /** Adds a value to a line that has begun with its row's number. */
  public static void addValue(Slice value, Bytes line) {
    line.add('\t');
    for (int at; (at = nextToEscape(value)) < value.to; value.from = at + 1) {
      byte special = value.array[at];
      line.add(value.array, value.from, at)
          .add('\\')
          .add(special == '\t' ? 't' : special == '\n' ? 'n' : special);
    }
    line.add(value);
  }

  /** The number of the row that a record stands for. */
  public static long row(Records records, int record) {
    byte[] bytes = records.bytes().array();
    long row = 0;
    for (int at = records.start(record); bytes[at] != '\t'; at++) {
      row = 10 * row + bytes[at] - '0';
    }
    return row;
  }

  static Head head(String name, Parsing parsing, Lookahead input) throws IOException {
    ColumnFormat format =
        ServiceLoader.load(ColumnFormat.class, ColumnFormat.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () -> new UrlOnceException(name + ": Parquet needs the library urlonce-parquet"));
    ColumnFormat.Schema schema;
    try (RandomFile file = input.openFile()) {
      if (file == null) {
        throw new IOException(
            "Parquet is read from its end, so it cannot come from a pipe or be compressed as a whole; name the plain file");
      }
      schema = format.describe(file, input.memory());
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    if (parsing.keys().isEmpty() && schema.topLevel().size() > 1) {
      throw Head.needsKey(name, "column", schema.columns());
    }
    List<String> wanted = new ArrayList<>();
    for (String key :
        parsing.withRankField(parsing.keys().isEmpty() ? List.of("1") : parsing.keys())) {
      int number = TableHead.number(key);
      String path =
          number >= 1 && number <= schema.topLevel().size()
              ? schema.topLevel().get(number - 1)
              : key;
      String column = schema.columns().get(Head.named(name, path, schema.columns()));
      if (Collections.frequency(schema.columns(), column) > 1) {
        throw new UrlOnceException(name + ": several columns have the path '" + column + "'");
      }
      wanted.add(column);
    }
    return new Head(new Columns(parsing, format, schema.identity(), List.copyOf(wanted)));
  }

  @Override
  public Format format() {
    return Format.PARQUET;
  }

  @Override
  public Extractor extractor() {
    return this;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory)
      throws IOException {
    return copier.lines(file.get(), wanted, memory);
  }

  @Override
  public boolean isCostly() {
    return false;
  }

  @Override
  public long codeBytes() {
    return 20 << 20;
  }

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(Format.RAW, null);
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(new Fields(), Math.max(1, parsing.keys().size()), parsing, steps);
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
  public @Nullable Layout join(Layout other) {
    return schema.equals(((Columns) other).schema) ? this : null;
  }

  private static int nextToEscape(Slice value) {
    return Words.find(
        value.array,
        value.from,
        Words.find(value.array, value.from, value.to, '\t', '\n'),
        '\\',
        '\\');
  }

  private final class Fields implements Values {
    private final Bytes[] scratch =
        Stream.generate(Bytes::new).limit(wanted.size()).toArray(Bytes[]::new);

    @Override
    public void find(Slice record, Slice[] parts) {
      int end = record.find('\t');
      for (int part = 0; part < parts.length; part++) {
        int start = end + 1;
        end = Words.find(record.array, start, record.to, '\t', '\t');
        if (parts[part].set(record.array, start, end).find('\\') < end) {
          parts[part].set(JsonScalar.unescape(parts[part], scratch[part].clear()));
        }
        parts[part].trim();
      }
    }

    @Override
    public List<String> names(Slice record) {
      return wanted;
    }
  }
}
