package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;

/** Reads the first rows of an input, under a separator that may still be a guess. */
final class Rows {
  private final Lookahead input;
  private final Format format;
  private final byte escape;
  private boolean ended;

  /**
   * A row that is not blank.
   *
   * @param start where it starts
   * @param end where its line end starts
   * @param next where the next row starts
   * @param lineEnd its line end, or LF if the input ends without one
   * @param delimiter the separator that it was read with
   * @param cells its values
   * @param holdsUrl whether a cell holds a URL
   */
  record Row(
      int start,
      int end,
      int next,
      String lineEnd,
      byte delimiter,
      List<String> cells,
      boolean holdsUrl) {
    /** Whether it looks like data, and not like a header. */
    boolean isData() {
      return holdsUrl || HostCells.showData(cells);
    }

    long filledCells() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  Rows(Lookahead input, Format format, byte escape) {
    this.escape = escape;
    this.input = input;
    this.format = format;
  }

  /** The first row from here on that is not blank, or null at the end of the input. */
  @Nullable Row nextAfter(int start, byte delimiter) throws IOException, BadRecordException {
    Row row = at(start, delimiter);
    while (row != null && row.filledCells() == 0) {
      row = at(row.next(), delimiter);
    }
    return row;
  }

  /** The row that starts here, or null at the end of the input. */
  @Nullable Row at(int start, byte delimiter) throws IOException, BadRecordException {
    Table.Dialect dialect = new Table.Dialect(format, delimiter, escape, false, true);
    int end;
    while ((end = end(start, dialect)) == CsvSplitter.INCOMPLETE && !ended) {
      ended = !input.more();
    }
    byte[] bytes = input.bytes().array();
    int length = input.bytes().length();
    if (start == length) {
      return null;
    }
    end = end == CsvSplitter.INCOMPLETE ? length : end;
    int next = end == length ? length : Lines.after(bytes, end, length);
    String lineEnd = end == next ? "\n" : new String(bytes, end, next - end, ISO_8859_1);
    List<String> values = dialect.cells().values(bytes, Lines.afterMark(bytes, start, end), end);
    return new Row(
        start,
        end,
        next,
        lineEnd,
        delimiter,
        values,
        values.stream().anyMatch(value -> value.contains("://")));
  }

  /** A row's text, with one byte in each character. */
  String text(Row row) {
    return new Slice().set(input.bytes().array(), row.start(), row.end()).toLatin1();
  }

  private int end(int start, Table.Dialect dialect) {
    byte[] bytes = input.bytes().array();
    int length = input.bytes().length();
    if (format == Format.CSV) {
      return new CsvSplitter(dialect, true).rowEnd(bytes, start, length, ended);
    }
    int end = Lines.end(bytes, start, length);
    return Lines.isWholeEnd(bytes, end, length, ended) ? end : CsvSplitter.INCOMPLETE;
  }
}
