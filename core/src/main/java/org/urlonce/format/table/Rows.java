package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Prefix;
import org.urlonce.settings.Parsing;

/** Reads the first rows of a table, under each separator that is still possible. */
final class Rows {
  /** How far down a header may be, and how many rows settle a doubt about the separator. */
  static final int MOST_SEARCHED = 100;

  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\\x00-\\x7F])\"?[,;\t]*");

  /**
   * The start of a comment line. A line that starts with # is data, however, if its first cell is a
   * number such as #1, a spreadsheet's error such as #N/A, or a hashtag with a URL in a later cell.
   */
  private static final Pattern COMMENT =
      Pattern.compile(
          "[ \t]*#(?!\\d+[,;\t]|(N/A|[A-Z/0]+[!?])[,;\t]|[^\\s,;:#]++(?=[,;\t]).*[,;\t]\"?\\w+://)\\s*");

  /** Zeek and IIS name their columns in a comment that starts with this mark. */
  private static final Pattern FIELDS_MARK = Pattern.compile("(?i)#fields:?\\s+");

  final Prefix input;
  final Format format;
  final byte escape;

  /** Where the first row starts, which is below Excel's line that names the separator. */
  final int top;

  final String delimiters;

  Rows(Prefix input, Format format, Parsing parsing) throws IOException, BadRecordException {
    Character escaping = parsing.escape();
    Character given = parsing.delimiter();
    this.input = input;
    this.format = format;
    this.escape =
        escaping == null || format != Format.CSV ? Cells.NO_ESCAPE : (byte) escaping.charValue();
    int first = input.top();
    Matcher hint = EXCEL_HINT.matcher(input.line(first).toLatin1());
    boolean hasHint = hint.matches();
    this.top = hasHint ? input.after(first) : 0;
    this.delimiters =
        given != null
            ? given.toString()
            : hasHint ? hint.group(1) : format == Format.TSV ? "\t" : ",;\t";
  }

  /**
   * Whether a search should look at a row with {@code rowsBefore} rows above it. Large rows end the
   * search sooner.
   */
  static boolean isSearched(Row row, int rowsBefore) {
    return rowsBefore < MOST_SEARCHED && (rowsBefore == 0 || row.next() < Prefix.MOST_BYTES);
  }

  static boolean isComment(Slice line) {
    return line.find('#') < line.to && COMMENT.matcher(line.toLatin1()).lookingAt();
  }

  /** The next row that is not blank, under the separator that gives it the most cells. */
  @Nullable Row widestFrom(int start) throws IOException, BadRecordException {
    Row row = widest(readings(start));
    while (row != null && row.filledCells() == 0) {
      row = widest(readings(row.next()));
    }
    return row;
  }

  /** The next row that is not blank, under one separator. */
  @Nullable Row from(int start, byte delimiter) throws IOException, BadRecordException {
    Row row = at(start, delimiter);
    while (row != null && row.filledCells() == 0) {
      row = at(row.next(), delimiter);
    }
    return row;
  }

  static @Nullable Row widest(List<Row> readings) {
    return readings.stream().max(Comparator.comparingInt(Row::width)).orElse(null);
  }

  /** The row that starts here under each separator, or none at the end of the input. */
  List<Row> readings(int start) throws IOException, BadRecordException {
    List<Row> readings = new ArrayList<>();
    for (byte delimiter : delimiters.getBytes(ISO_8859_1)) {
      Optional.ofNullable(at(start, delimiter)).ifPresent(readings::add);
    }
    return readings;
  }

  /** The ways to read a comment as a header: with its mark as part of the first name, or not. */
  List<Row> readingsOfComment(Row comment) throws IOException, BadRecordException {
    String text = text(comment.start(), comment.end());
    Matcher fields = FIELDS_MARK.matcher(text);
    Matcher mark = fields.lookingAt() ? fields : COMMENT.matcher(text);
    List<Row> readings =
        new ArrayList<>(fields.lookingAt() ? List.of() : readings(comment.start()));
    for (byte delimiter : mark.lookingAt() ? delimiters.getBytes(ISO_8859_1) : new byte[0]) {
      readings.add(row(comment.start() + mark.end(), comment.end(), delimiter, true));
    }
    return readings;
  }

  /**
   * Counts the rows from {@code first} on, up to {@code most}. Returns 0 if any of them differs in
   * width from {@code first}.
   */
  int countAsWide(Row first, int most) throws IOException, BadRecordException {
    int count = 0;
    for (Row row = first;
        row != null && isSearched(row, count);
        row = from(row.next(), first.delimiter())) {
      if (row.width() != first.width()) {
        return 0;
      } else if (++count == most) {
        break;
      }
    }
    return count;
  }

  /** The bytes between two offsets as a Latin-1 string, with one character for each byte. */
  String text(int from, int to) {
    return new String(input.bytes().array(), from, to - from, ISO_8859_1);
  }

  /** A row's line end, or LF if the input ends without one. */
  String lineEnd(Row row) {
    return row.end() == row.next() ? "\n" : text(row.end(), row.next());
  }

  /**
   * The row at an offset, or null at the end. A comment ends with its line, whatever its quotes.
   */
  private @Nullable Row at(int start, byte delimiter) throws IOException, BadRecordException {
    if (!input.has(start)) {
      return null;
    }
    Slice line = input.line(start);
    boolean isComment = isComment(line);
    int end =
        format == Format.CSV && !isComment ? endOfRow(start, delimiter) : input.endOfLine(start);
    return row(start, end, delimiter, isComment);
  }

  private int endOfRow(int start, byte delimiter) throws IOException, BadRecordException {
    CsvSplitter splitter = new CsvSplitter(dialect(delimiter), true);
    for (boolean ended = false; ; ended = !input.readOn()) {
      int end = splitter.rowEnd(input.bytes().array(), start, input.bytes().length(), ended);
      if (end != CsvSplitter.INCOMPLETE || ended) {
        return end == CsvSplitter.INCOMPLETE ? input.bytes().length() : end;
      }
    }
  }

  private Row row(int start, int end, byte delimiter, boolean isComment) {
    Heap.makeRoom(0);
    byte[] bytes = input.bytes().array();
    int length = input.bytes().length();
    return new Row(
        start,
        end,
        end == length ? end : Lines.after(bytes, end, length),
        delimiter,
        dialect(delimiter).cells().values(bytes, Lines.afterMark(bytes, start, end), end),
        isComment);
  }

  private Table.Dialect dialect(byte delimiter) {
    return new Table.Dialect(format, delimiter, escape, false, true);
  }
}
