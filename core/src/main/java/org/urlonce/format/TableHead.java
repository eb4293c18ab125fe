package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.format.Rows.Row;
import org.urlonce.settings.Parsing;

/** Finds a table's header, its separator and its key columns. */
final class TableHead {
  private static final String UTF_8_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
  private static final Pattern EXCEL_HINT =
      Pattern.compile("\"?sep=([\\x00-\\x7F])\"?[,;\t]*", Pattern.CASE_INSENSITIVE);

  /** How far down a header may be, and how many rows settle a doubt about the separator. */
  private static final int SEARCHED_ROWS = 100;

  /** Large rows end those searches sooner, so that they fit the least memory. */
  private static final int SEARCHED_BYTES = 1 << 20;

  private final String file;
  private final byte escape;
  private final Format format;
  private final Parsing parsing;
  private final Lookahead input;
  private final Rows rows;

  /** The separators that are still possible. */
  private String delimiters;

  TableHead(String file, Format format, Parsing parsing, Lookahead input) {
    this.file = file;
    this.format = format;
    this.parsing = parsing;
    this.input = input;
    Character escaping = parsing.escape();
    this.escape =
        escaping == null || format != Format.CSV ? Cells.NO_ESCAPE : (byte) escaping.charValue();
    this.rows = new Rows(input, format, escape);
    Character given = parsing.delimiter();
    delimiters = given != null ? given.toString() : format == Format.TSV ? "\t" : ",;\t";
  }

  Rows rows() {
    return rows;
  }

  /** A column's name as it is compared. */
  static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  Head read(boolean marked, boolean needsUrl) throws IOException, BadRecordException {
    Row first = firstRow();
    if (first == null) {
      return head(input.bytes().length(), null, null, marked, List.of());
    }
    List<String> named =
        parsing.withRankField(parsing.keys()).stream().filter(key -> number(key) < 0).toList();
    if (!named.isEmpty() && parsing.noHeader()) {
      throw new UsageException(
          "with --no-header, a column is given by its number, not as '" + named.get(0) + "'");
    }
    Row header = named.isEmpty() ? belowTitles(first) : rowThatNames(named.get(0), first);
    if (header == null) {
      throw noSuchColumn(named.get(0), likeliestHeader(first));
    } else if (named.isEmpty() && (parsing.noHeader() || header.isData())) {
      header = null;
    }
    Row sample = header != null ? header : withSteadyDelimiter(first);
    return head(
        sample.start(), header, sample, marked, keyColumns(sample, header != null, needsUrl));
  }

  /** The first row that is not blank, nor Excel's line that names the separator. */
  @Nullable Row firstRow() throws IOException, BadRecordException {
    Row first = widestAfter(0);
    Matcher hint =
        EXCEL_HINT.matcher(
            first == null ? "" : text(first.start(), Math.min(first.end(), first.start() + 256)));
    if (first == null || !hint.matches()) {
      return first;
    }
    delimiters = parsing.delimiter() == null ? hint.group(1) : delimiters;
    return widestAfter(first.next());
  }

  @Nullable Row rowThatNames(String name, Row first) throws IOException, BadRecordException {
    Row row = first;
    // Titles seldom hold URLs, so a few rows with one mean that the data has begun.
    for (int seen = 0, data = 0; row != null && isSearched(row, seen) && data < 10; seen++) {
      Row found = widest(row.start(), candidate -> column(candidate, name) >= 0);
      if (found != null) {
        return unlessTitle(found, name);
      }
      data += row.holdsUrl() ? 1 : 0;
      row = widestAfter(row.next());
    }
    return null;
  }

  /**
   * A title may hold the name too. Then another row does, just above the URLs. Only a row that
   * looks like a title makes a pipe wait for more than the next.
   */
  private Row unlessTitle(Row found, String name) throws IOException, BadRecordException {
    int ahead = found.holdsUrl() || found.cells().contains("") ? SEARCHED_ROWS : 1;
    Row row = found;
    for (int seen = 0; seen < ahead && isSearched(row, seen); seen++) {
      row = widestAfter(row.next());
      if (row == null || row.holdsUrl()) {
        break;
      }
      Row later = widest(row.start(), candidate -> column(candidate, name) >= 0);
      if (later != null && !later.cells().equals(found.cells())) {
        Row data = rows.nextAfter(later.next(), later.delimiter());
        if (data != null && data.holdsUrl()) {
          return later;
        }
      }
    }
    return found;
  }

  /** The first row with several cells and no URL, unless data comes before it. */
  private Row likeliestHeader(Row first) throws IOException, BadRecordException {
    Row row = first;
    for (int seen = 0;
        row != null && row.filledCells() < 2 && !row.holdsUrl() && isSearched(row, seen);
        seen++) {
      row = widestAfter(row.next());
    }
    return row == null || row.holdsUrl() || row.filledCells() < 2 ? first : row;
  }

  private static boolean isSearched(Row row, int rowsBefore) {
    return rowsBefore < SEARCHED_ROWS && (rowsBefore == 0 || row.next() < SEARCHED_BYTES);
  }

  /** A title is a lone cell above a wider row of names, which stands above data. */
  Row belowTitles(Row first) throws IOException, BadRecordException {
    Row row = likeliestHeader(first);
    Row data = row.start() == first.start() || row.isData() ? null : widestAfter(row.next());
    return data != null && data.isData() ? row : first;
  }

  /**
   * A URL may hold commas and semicolons, so of several the separator is the one that all rows
   * share.
   */
  private Row withSteadyDelimiter(Row first) throws IOException, BadRecordException {
    List<Row> readings =
        readings(first.start()).stream().filter(row -> row.cells().size() > 1).toList();
    if (readings.size() < 2) {
      return first;
    }
    List<Row> steady = new ArrayList<>();
    for (Row reading : readings) {
      Row row = reading;
      for (int seen = 0;
          row != null && row.cells().size() == reading.cells().size() && isSearched(row, seen);
          seen++) {
        row = rows.nextAfter(row.next(), reading.delimiter());
      }
      if (row == null || row.cells().size() == reading.cells().size()) {
        steady.add(reading);
      }
    }
    if (steady.size() != 1 && !parsing.keys().isEmpty()) {
      throw new UrlOnceException(
          file + ": there is no header to show the separator; give it with --delimiter");
    }
    return steady.size() == 1 ? steady.get(0) : first;
  }

  private List<Integer> keyColumns(Row sample, boolean isHeader, boolean needsUrl)
      throws UrlOnceException {
    boolean takesOnlyColumn = parsing.keys().isEmpty() && needsUrl;
    if (takesOnlyColumn && sample.cells().size() > 1) {
      throw Head.needsKey(file, isHeader ? "column" : "column, by number,", sample.cells());
    }
    List<Integer> columns = new ArrayList<>();
    for (String key : parsing.withRankField(takesOnlyColumn ? List.of("1") : parsing.keys())) {
      // A number past the last column may be a name, such as a year.
      boolean named = number(key) < 0 || (isHeader && number(key) > sample.cells().size());
      int column = named ? column(sample, key) : number(key) - 1;
      if (column < 0) {
        throw noSuchColumn(key, sample);
      } else if (named && Collections.frequency(sample.cells(), sample.cells().get(column)) > 1) {
        throw new UrlOnceException(
            file + ": several columns are named '" + key + "'; give the number of one");
      }
      columns.add(column);
    }
    return List.copyOf(columns);
  }

  /** Sums up a table whose header or first row, if it has any, starts at {@code top}. */
  private Head head(
      int top, @Nullable Row header, @Nullable Row sample, boolean marked, List<Integer> keyColumns)
      throws IOException, BadRecordException {
    StringBuilder above = new StringBuilder(marked ? UTF_8_MARK : "");
    int blanks = 0;
    for (Row row = widest(0, any -> true);
        row != null && row.start() < top;
        row = widest(row.next(), any -> true)) {
      if (row.filledCells() == 0) {
        blanks++;
      } else {
        above.append(text(row.start(), row.end())).append(row.lineEnd());
      }
    }
    List<String> names = sample == null ? List.of() : sample.cells();
    Table.Dialect dialect =
        new Table.Dialect(
            format,
            sample == null ? (byte) delimiters.charAt(0) : sample.delimiter(),
            escape,
            names.size() == 1 && delimiters.length() > 1,
            header != null && input.bytes().array()[header.start()] == '"');
    String row = header == null ? "" : text(header.start(), header.end()) + header.lineEnd();
    Table table =
        new Table(
            parsing,
            dialect,
            names,
            keyColumns,
            Math.max(0, keyColumns.size() - parsing.withRankField(List.of()).size()),
            new Table.Header(above.toString(), row),
            sample == null ? "\n" : sample.lineEnd());
    int length = header == null ? top : header.next();
    return new Head(table, length, Lines.count(input.bytes().array(), 0, length), blanks);
  }

  /** The next row that is not blank, under the separator that gives it the most cells. */
  private @Nullable Row widestAfter(int start) throws IOException, BadRecordException {
    Row row = widest(start, any -> true);
    while (row != null && row.filledCells() == 0) {
      row = widest(row.next(), any -> true);
    }
    return row;
  }

  private @Nullable Row widest(int start, Predicate<Row> suits)
      throws IOException, BadRecordException {
    return readings(start).stream()
        .filter(suits)
        .max(Comparator.comparingInt(row -> row.cells().size()))
        .orElse(null);
  }

  /** One row under each separator that is possible. */
  private List<Row> readings(int start) throws IOException, BadRecordException {
    List<Row> readings = new ArrayList<>();
    for (byte delimiter : delimiters.getBytes(ISO_8859_1)) {
      Row row = rows.at(start, delimiter);
      if (row != null) {
        readings.add(row);
      }
    }
    return readings;
  }

  private UrlOnceException noSuchColumn(String key, Row header) {
    return new UrlOnceException(
        file
            + ": no column '"
            + key
            + "'; the columns are: "
            + Head.show(header.cells())
            + (header.cells().size() == 1 ? " (if that is several, give --delimiter)" : ""));
  }

  private String text(int from, int to) {
    return new String(input.bytes().array(), from, to - from, ISO_8859_1);
  }

  private static int column(Row row, String name) {
    return row.cells().contains(name)
        ? row.cells().indexOf(name)
        : row.cells().stream().map(TableHead::fold).toList().indexOf(fold(name));
  }

  /** The number that a key is, or -1 if it is a name. */
  static int number(String key) {
    return key.strip().matches("\\d{1,9}") ? Integer.parseInt(key.strip()) : -1;
  }
}
