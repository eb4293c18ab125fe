package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.FieldKeys;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.LineSplitter;
import org.urlonce.format.Lines;
import org.urlonce.format.MismatchException;
import org.urlonce.format.Names;
import org.urlonce.format.Rendering;
import org.urlonce.format.Splitter;
import org.urlonce.format.Texts;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of a CSV or TSV file.
 *
 * @param parsing the job's settings
 * @param dialect how rows and cells are told apart
 * @param names the cells of the header, or of the first row if there is no header
 * @param firstRow what the first row of data shows
 * @param columns the indexes, from 0, of the key's columns and then of the job's other fields
 * @param parts how many of the columns belong to the key; 0 if the key is the whole row
 * @param header what is written above the rows
 * @param firstLineEnd the line end of the header or first row
 */
public record Table(
    Parsing parsing,
    Dialect dialect,
    List<String> names,
    FirstRow firstRow,
    List<Integer> columns,
    int parts,
    Header header,
    String firstLineEnd)
    implements Layout, Rendering {
  /** Stands for the first row of a workbook, whose rows may have any width. */
  static final FirstRow OF_WORKBOOK = new FirstRow(Integer.MAX_VALUE, false);

  /** What a string and its array take besides their text. */
  private static final int NAME_BYTES = 52;

  /**
   * How rows and cells are told apart.
   *
   * @param format CSV or TSV
   * @param delimiter the separator
   * @param escape what protects a quote
   * @param oneColumn whether the header shows no separator, so that a row is one value
   * @param quoted whether a TSV file was saved with its cells in quotes
   */
  record Dialect(Format format, byte delimiter, byte escape, boolean oneColumn, boolean quoted)
      implements Serializable {
    Cells cells() {
      Cells.Quotes inTsv = quoted ? Cells.Quotes.WRAP : Cells.Quotes.LITERAL;
      return new Cells(
          oneColumn ? Cells.NO_DELIMITER : delimiter,
          format == Format.CSV ? Cells.Quotes.PROTECT : inTsv,
          escape);
    }
  }

  /**
   * What stands above the rows. The strings are Latin-1, with one character for each byte.
   *
   * @param above a UTF-8 byte-order mark if the file had any byte-order mark, and the title rows
   * @param row the header row with its line end, or nothing
   * @param below the comment lines after the header, if the header is itself among the top comments
   */
  record Header(String above, String row, String below) implements Serializable {
    private static final Pattern IN_COMMENT =
        Pattern.compile("(?i)(?:^|[\r\n]|\\xEF\\xBB\\xBF)#(?:fields| )[^\r\n]*+[\r\n]*+\\z");

    /** Whether the header is in a comment. Such a file has comments among its rows too. */
    boolean isComment() {
      return !row.isEmpty() && IN_COMMENT.matcher(above + row).find();
    }
  }

  /**
   * What the first row of data shows.
   *
   * @param width its number of cells, including empty ones beyond the header's last column
   * @param mayBeUrl whether the row may be one URL that contains separators, so that the file is
   *     not a table at all
   */
  record FirstRow(int width, boolean mayBeUrl) implements Serializable {}

  @Override
  public Format format() {
    return dialect.format();
  }

  @Override
  public long heldBytes() {
    return (long) NAME_BYTES * names.size()
        + header.above().length()
        + 2L * header.row().length()
        + header.below().length();
  }

  @Override
  public Rendering rendering() {
    return this;
  }

  @Override
  public Splitter newSplitter() {
    return dialect.format() == Format.CSV
        ? new CsvSplitter(dialect, parsing.lenient())
        : new LineSplitter(Format.TSV, dialect.cells()::areEmpty);
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(new TableValues(this), parts, parsing, steps);
  }

  @Override
  public Texts newTexts() {
    return new TableValues(this)::forEach;
  }

  /**
   * The same layout for CSV that we made from a workbook. Its rows need no check for shifted cells,
   * and its texts are guarded against being read as formulas: see {@link CellWriter#addCsv}. If the
   * job names a decimal mark, texts in its fields have quotes, which tell them from stored numbers.
   */
  public Table ofWorkbook() {
    return new Table(parsing, dialect, names, OF_WORKBOOK, columns, parts, header, firstLineEnd);
  }

  /** Like {@link #ofWorkbook()}, for sheets that are joined under a header of their own. */
  public Table ofWorkbook(List<String> allNames, List<Integer> allColumns, Slice row) {
    String above = header.above();
    String mark = above.substring(Math.max(above.lastIndexOf('\n'), above.lastIndexOf('\r')) + 1);
    return new Table(
        parsing,
        dialect,
        allNames,
        OF_WORKBOOK,
        allColumns,
        parts,
        new Header(mark, row.toLatin1(), ""),
        firstLineEnd);
  }

  /** The header's row with its line end, or nothing. */
  public byte[] headerRow() {
    return header.row().getBytes(ISO_8859_1);
  }

  /** The whole values of the header, or none if there is no header. */
  public List<byte[]> headerValues() {
    byte[] row = headerRow();
    int end = row.length;
    while (end > 0 && Lines.isEnd(row[end - 1])) {
      end--;
    }
    List<byte[]> values = new ArrayList<>();
    Cells cells = dialect.cells();
    Bytes scratch = new Bytes();
    for (cells.start(row, Lines.afterMark(row, 0, end), end);
        end > 0 && values.size() < Cells.MOST_VALUES && cells.next(); ) {
      values.add(cells.value(new Slice(), scratch).toArray());
    }
    return values;
  }

  @Override
  public void addWithKey(@Nullable Slice key, Slice record, Bytes out) {
    CellWriter.addKey(key == null ? new Slice() : key, dialect, out);
    out.add(separator());
    // A table of one column may hold unquoted separators. With a key column, they need quotes.
    boolean isBare =
        dialect.oneColumn()
            && record.find(separator()) < record.to
            && record.array[record.from] != '"';
    if (isBare) {
      CellWriter.addQuoted(record, false, dialect, out);
    } else {
      out.add(record);
    }
  }

  @Override
  public String lineEnd() {
    return firstLineEnd;
  }

  @Override
  public boolean splitsAnywhere() {
    return false;
  }

  @Override
  public String tooLong() {
    return format() == Format.CSV ? "a quote is not closed, or the row is" : "the line is";
  }

  @Override
  public boolean isEmpty() {
    return names.isEmpty();
  }

  @Override
  public Layout join(Layout other) throws MismatchException {
    Table table = (Table) other;
    boolean sameCells =
        dialect.delimiter() == table.dialect.delimiter()
            || dialect.oneColumn()
            || table.dialect.oneColumn();
    if (!sameCells || !headerNames().equals(table.headerNames())) {
      throw new MismatchException("different headers or separators");
    }
    return this;
  }

  @Override
  public List<String> names(Slice record) {
    return names;
  }

  @Override
  public Bytes header(List<String> addedColumns) {
    Bytes text = new Bytes().add(header.above().getBytes(ISO_8859_1));
    for (String name : header.row().isEmpty() ? List.<String>of() : addedColumns) {
      CellWriter.addKey(Slice.of(name.getBytes(UTF_8)), dialect, text);
      text.add(separator());
    }
    return text.add((header.row() + header.below()).getBytes(ISO_8859_1));
  }

  @Override
  public byte separator() {
    return dialect.delimiter();
  }

  private List<String> headerNames() {
    return header.row().isEmpty() ? List.of() : names.stream().map(Names::fold).toList();
  }
}
