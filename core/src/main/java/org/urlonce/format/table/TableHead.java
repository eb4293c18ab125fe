package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Lines;
import org.urlonce.format.Names;
import org.urlonce.format.Prefix;
import org.urlonce.key.KeyKind;
import org.urlonce.settings.Parsing;

/** Reads what stands above a table's rows, and finds its separator and its key's columns. */
public final class TableHead {
  private static final String UTF_8_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);

  private final String file;
  private final Parsing parsing;
  private final Rows rows;
  private final HeaderSearch search;

  public TableHead(String file, Format format, Parsing parsing, Prefix start)
      throws IOException, BadRecordException {
    this.file = file;
    this.parsing = parsing;
    this.rows = new Rows(start, format, parsing);
    this.search = new HeaderSearch(rows);
  }

  /**
   * Reads the head of a table. {@code marked} says that the file began with a byte-order mark.
   *
   * @param needsUrl whether a whole row is no use as a key
   */
  public Head read(boolean marked, boolean needsUrl) throws IOException, BadRecordException {
    Row header = header();
    Row first = firstRow(header);
    Row sample = header != null || first == null ? header : withSteadyDelimiter(first);
    int bannerEnd = search.first == null ? rows.input.bytes().length() : search.first.start();
    int top = sample == null ? bannerEnd : sample.start();
    int length = header == null ? top : Math.max(header.next(), bannerEnd);
    List<Integer> columns =
        sample == null ? List.of() : keyColumns(sample, header != null, needsUrl);
    int parts = Math.max(0, columns.size() - parsing.fields().names().size());
    List<String> above = lines(0, top);
    List<String> below = header == null ? List.of() : lines(header.next(), length);
    List<String> names = sample == null ? List.of() : sample.cells();
    Table table =
        new Table(
            parsing,
            new Table.Dialect(
                rows.format,
                sample == null ? (byte) rows.delimiters.charAt(0) : sample.delimiter(),
                rows.escape,
                names.size() == 1 && rows.delimiters.length() > 1,
                header != null && rows.input.bytes().array()[header.start()] == '"'),
            names,
            describe(
                header == null ? sample : first,
                header == null && (parsing.extract() || columns.subList(0, parts).contains(0))),
            columns,
            parts,
            new Table.Header(
                (marked ? UTF_8_MARK : "") + String.join("", above),
                header == null
                    ? ""
                    : rows.text(header.start(), header.end()) + rows.lineEnd(header),
                String.join("", below)),
            sample == null ? "\n" : rows.lineEnd(sample));
    int blanks = Collections.frequency(above, "") + Collections.frequency(below, "");
    return new Head(
        table, length, Lines.count(rows.input.bytes().array(), 0, length), blanks, null);
  }

  /** Whether the table has the columns that the key names. */
  public boolean hasKey() throws IOException, BadRecordException {
    Row header = search.byNames(named());
    return header != null
        && parsing.keys().stream().allMatch(key -> Names.find(key, header.cells()) >= 0);
  }

  /** The fields that are given by their names. */
  private List<String> named() {
    return parsing.fields().after(parsing.keys()).stream()
        .filter(key -> Names.number(key) < 0)
        .toList();
  }

  private @Nullable Row header() throws IOException, BadRecordException {
    List<String> named = named();
    Row header = named.isEmpty() || parsing.noHeader() ? null : search.byNames(named);
    String needed =
        named.stream().filter(field -> Names.firstNumber(field) < 0).findFirst().orElse(null);
    if (header != null) {
      return header;
    } else if (needed == null) {
      header = parsing.noHeader() ? null : search.byShape();
      return header != null && isLoneTitle(header) ? null : header;
    } else if (parsing.noHeader()) {
      throw new UsageException(
          "with --no-header, a column is given by its number, not as '" + needed + "'");
    }
    Row likeliest = search.likeliest();
    if (likeliest != null) {
      throw Names.noSuchColumn(file, needed, likeliest.cells(), parsing);
    }
    return null;
  }

  /** A lone cell is no header if the key's column lies further right in the rows below it. */
  private boolean isLoneTitle(Row header) throws IOException, BadRecordException {
    int last = parsing.keys().stream().mapToInt(Names::number).max().orElse(0);
    Row data =
        header.width() < last && header.width() == 1 ? search.firstData(new ArrayList<>()) : null;
    return data != null && data.width() >= last;
  }

  /**
   * The first row of data. Below a header it is read only if the job has a key, since reading it
   * makes a pipe wait.
   */
  private @Nullable Row firstRow(@Nullable Row header) throws IOException, BadRecordException {
    Row first = search.first;
    if (header == null) {
      return first == null || first.isData() || parsing.noHeader()
          ? first
          : search.firstData(new ArrayList<>());
    }
    return first == null || parsing.keys().isEmpty()
        ? null
        : rows.from(Math.max(header.next(), first.start()), header.delimiter());
  }

  private Table.FirstRow describe(@Nullable Row first, boolean startsWithKey) {
    return first == null
        ? new Table.FirstRow(0, false)
        : new Table.FirstRow(
            first.width(),
            startsWithKey
                && rows.delimiters.length() > 1
                && first.delimiter() != '\t'
                && KeyKind.ofStart(
                        new Slice().set(rows.input.bytes().array(), first.start(), first.end()))
                    != KeyKind.OTHER);
  }

  /**
   * Picks the separator of a table with no header. A URL may hold commas and semicolons, so if
   * several separators split the first row, the right one is the one that gives all rows the same
   * width.
   */
  private Row withSteadyDelimiter(Row first) throws IOException, BadRecordException {
    List<Row> readings =
        rows.readings(first.start()).stream().filter(row -> row.width() > 1).toList();
    if (readings.size() < 2) {
      return first;
    }
    List<Row> steady = new ArrayList<>();
    for (Row reading : readings) {
      if (rows.countAsWide(reading, Rows.MOST_SEARCHED) > 0) {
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
      throws IOException {
    boolean takesOnlyColumn = parsing.keys().isEmpty() && needsUrl;
    if (takesOnlyColumn && sample.width() > 1) {
      throw Names.needsKey(file, isHeader ? "column" : "column, by number,", sample.cells());
    }
    List<String> key = takesOnlyColumn ? List.of("1") : parsing.keys();
    return Names.columns(
        file,
        parsing,
        key,
        sample.cells(),
        field ->
            isHeader
                ? columnOf(field, sample.cells())
                : Math.max(-1, Names.firstNumber(field) - 1));
  }

  private int columnOf(String field, List<String> header) throws UrlOnceException {
    int column = Names.find(field, header);
    if (column >= 0
        && Names.firstNumber(field) != column + 1
        && Collections.frequency(header, header.get(column)) > 1) {
      throw new UrlOnceException(
          file + ": several columns are named '" + field + "'; give the number of one");
    }
    return column;
  }

  /**
   * The text of each row between two offsets, with "" for a blank row. If {@code to} is inside a
   * comment that holds the header, the last text is just that comment's mark.
   */
  private List<String> lines(int from, int to) throws IOException, BadRecordException {
    List<String> lines = new ArrayList<>();
    for (int at = from; at < to; ) {
      Row row = requireNonNull(Rows.widest(rows.readings(at)));
      lines.add(
          row.end() > to
              ? rows.text(at, to)
              : row.filledCells() == 0 ? "" : rows.text(at, row.end()) + rows.lineEnd(row));
      at = row.next();
    }
    return lines;
  }
}
