package org.urlonce.format.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.Lines;
import org.urlonce.format.Nulls;
import org.urlonce.format.Values;
import org.urlonce.key.KeyKind;

/** Finds the key columns of a row, and refuses a row whose cells may not be where they seem. */
final class TableValues implements Values {
  private static final String AS_CSV = "--format csv --delimiter tab";

  private final Table table;
  private final Cells cells;
  private final int[] columns;
  private final int width;
  private final boolean checksWidth;
  private final boolean hasComments;
  private final boolean isOfWorkbook;
  private final boolean quotesText;
  private final int lastOfKey;

  /** The values of the header, or none if there is no header. */
  private final List<byte[]> header;

  private final Slice edge = new Slice();
  private final Bytes scratch = new Bytes();

  TableValues(Table table) {
    Table.Dialect dialect = table.dialect();
    this.table = table;
    this.cells = dialect.cells();
    this.columns = table.columns().stream().mapToInt(Integer::intValue).toArray();
    this.width = table.names().size();
    this.isOfWorkbook = table.firstRow().equals(Table.OF_WORKBOOK);
    this.quotesText = isOfWorkbook && table.parsing().fields().decimal() != null;
    this.hasComments = table.header().isComment();
    this.lastOfKey = Arrays.stream(columns).limit(table.parts()).max().orElse(Integer.MAX_VALUE);
    // With no header, the first row sets the width only if the separator can occur in URLs. Other
    // tables, such as logs and CDX files, often have rows of different widths. A key that is the
    // whole row needs no check of the width.
    boolean hasWidth =
        !table.header().row().isEmpty()
            || (dialect.format() == Format.CSV && ",;".indexOf(dialect.delimiter()) >= 0);
    this.checksWidth = hasWidth && columns.length > 0 && width < Cells.MOST_VALUES && !isOfWorkbook;
    this.header = table.headerValues();
  }

  /** What to try for a CSV row whose quotes are not as RFC 4180 has them. */
  static String escapeHint(Slice row, Table.Dialect dialect) {
    boolean helps =
        dialect.escape() == Cells.NO_ESCAPE
            && dialect.format() == Format.CSV
            && holdsEscape(row, dialect.delimiter());
    return helps ? "; if Spark or MySQL wrote it, add --escape '\\'" : "";
  }

  @Override
  public void find(Slice record, Field[] fields) throws BadRecordException {
    if (columns.length == 0
        && !followsOddEnd(record)
        && Words.find(record.array, record.from, record.to, '"', '\\') == record.to) {
      return;
    }

    for (int part = 0; part < fields.length; part++) {
      fields[part].clear(columns[part] < 0 ? Field.State.MISSING : Field.State.NULL);
    }
    if (hasComments && record.array[record.from] == '#' && Rows.isComment(record)) {
      return;
    }
    int count = 0;
    boolean tooWide = false;
    for (cells.start(record.array, record.from, record.to); cells.next(); count++) {
      if (cells.sawStrayQuote() && !table.dialect().oneColumn()) {
        checkStrayQuote(record, count);
        return;
      }
      for (int part = 0; part < columns.length; part++) {
        if (columns[part] == count) {
          fill(fields[part]);
        }
      }
      tooWide |= count >= width && checksWidth && cells.isFilled();
    }
    if (count < width) {
      checkShort(record);
    } else if (tooWide || (count > width && checksWidth && isShifted(record, count))) {
      throw tooWide(record);
    }
  }

  @Override
  public List<String> names(Slice record) {
    return table.names();
  }

  @Override
  public boolean isHeader(Slice record) {
    // This runs for each row, so the first cell is tried before it is parsed.
    edge.set(record).trim();
    edge.from += !edge.isEmpty() && edge.array[edge.from] == '"' ? 1 : 0;
    if (header.isEmpty() || !edge.trim().startsWith(header.get(0))) {
      return false;
    }
    int count = 0;
    for (cells.start(record.array, record.from, record.to); cells.next(); count++) {
      byte[] name = count < header.size() ? header.get(count) : new byte[0];
      if (cells.value(edge, scratch).length() != name.length || !edge.startsWith(name)) {
        return false;
      }
    }
    return header.stream().skip(count).allMatch(name -> name.length == 0);
  }

  @Override
  public boolean suggestsComma() {
    return table.dialect().delimiter() == ';' && !table.dialect().oneColumn();
  }

  /** Fills a field from the current cell. See {@link Table#ofWorkbook()} for a workbook's cells. */
  private void fill(Field field) {
    cells.value(field.value, field.scratch);
    if (isOfWorkbook) {
      field.value.from += CellWriter.isGuarded(field.value) ? 1 : 0;
      field.value.trim();
      field.type = quotesText && cells.isQuoted() ? Field.Type.TEXT : Field.Type.NUMBER;
    }
    field.state = Nulls.stateOf(field.value);
  }

  /** See {@link org.urlonce.format.Texts}. */
  void forEach(Slice row, Consumer<Slice> visitor) throws BadRecordException {
    int count = 0;
    for (cells.start(row.array, row.from, row.to); cells.next(); count++) {
      visitor.accept(cells.value(edge, scratch));
    }
    if (count < width) {
      checkShort(row);
    }
  }

  /**
   * Refuses a row with a stray quote. With {@code --lenient} the row is accepted if its key comes
   * before the quote, unless the row has too many cells.
   */
  private void checkStrayQuote(Slice row, int cell) throws BadRecordException {
    boolean keyIsSound =
        cell > lastOfKey && (!checksWidth || cell + cells.countAfterLastQuote() < width);
    if (!keyIsSound || !table.parsing().lenient()) {
      throw BadRecordException.ofOne(
          row.from, "text follows a closing quote" + escapeHint(row, table.dialect()));
    }
  }

  private BadRecordException tooWide(Slice row) {
    String hint =
        table.dialect().format() == Format.TSV && row.find('"') < row.to
            ? "; if quotes protect its tabs, use " + AS_CSV
            : escapeHint(row, table.dialect());
    String reference = table.header().row().isEmpty() ? "the first row" : "the header";
    return BadRecordException.ofOne(
        row.from,
        "the row has more cells than " + reference + ", so its key may be cut or misplaced" + hint);
  }

  private void checkShort(Slice row) throws BadRecordException {
    boolean tsv = table.dialect().format() == Format.TSV;
    if (cells.sawEscapedDelimiter()) {
      throw BadRecordException.ofOne(
          row.from, "the row is short of cells, so an escape in it may be the end of a value");
    } else if (table.firstRow().mayBeUrl() && KeyKind.ofStart(row) != KeyKind.OTHER) {
      throw new BadRecordException(
          row.from,
          "the row has fewer cells than the first, whose separators may be part of a URL;"
              + " give --format lines for one URL a line, or --delimiter for a table");
    } else if (tsv && hasOpenQuote(row)) {
      throw new BadRecordException(
          row.from, "a quoted cell seems to span lines; " + AS_CSV + " reads that");
    } else if (tsv && (row.array[row.to - 1] == '\\' || followsOddEnd(row))) {
      throw new BadRecordException(
          row.from,
          "a cell seems to hold a line break; if a backslash protects it, use "
              + AS_CSV
              + " --escape '\\'");
    }
  }

  /**
   * Whether the cells of a row seem shifted. The row has {@code count} cells, which is too many,
   * but the extra ones are empty.
   */
  private boolean isShifted(Slice row, int count) {
    return seemsToProtectSeparator(row)
        || (count > table.firstRow().width() && isFilledAfterKey(row));
  }

  private boolean isFilledAfterKey(Slice row) {
    cells.start(row.array, row.from, row.to);
    for (int cell = 0; cells.next(); cell++) {
      if (cell > lastOfKey && cells.isFilled()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the line before ends in a backslash, or in a CR that is not this file's line end. */
  private boolean followsOddEnd(Slice row) {
    if (row.from < 2 || !Lines.isEnd(row.array[row.from - 1])) {
      return false;
    }
    return row.array[row.from - 2] == '\\'
        || (row.array[row.from - 1] == '\r' && !table.lineEnd().equals("\r"));
  }

  /**
   * Whether a quote or backslash seems meant to protect a separator that we split at. A row with
   * too many cells is then shifted, even if its last cell is empty.
   */
  private boolean seemsToProtectSeparator(Slice row) {
    Table.Dialect dialect = table.dialect();
    if (dialect.format() == Format.CSV) {
      return dialect.escape() == Cells.NO_ESCAPE && holdsEscape(row, dialect.delimiter());
    }
    for (edge.set(row.array, row.from, row.from - 1); edge.to < row.to; ) {
      edge.set(
          row.array,
          edge.to + 1,
          Words.find(row.array, edge.to + 1, row.to, dialect.delimiter(), dialect.delimiter()));
      if (hasOddQuotes(edge) && row.array[edge.from] == '"') {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a TSV line seems to be part of a quoted cell that spans lines. The first such line ends
   * in a cell that opens a quote, and the last starts with a cell that closes it. At least one of
   * those two lines has too few cells.
   */
  private boolean hasOpenQuote(Slice row) {
    int lastCell = row.to;
    while (lastCell > row.from && row.array[lastCell - 1] != table.dialect().delimiter()) {
      lastCell--;
    }
    boolean opens =
        hasOddQuotes(edge.set(row.array, lastCell, row.to)) && row.array[edge.from] == '"';
    return opens
        || (hasOddQuotes(edge.set(row.array, row.from, row.find(table.dialect().delimiter())))
            && row.array[edge.to - 1] == '"');
  }

  private static boolean hasOddQuotes(Slice cell) {
    boolean odd = false;
    for (int at = cell.from; at < cell.to; at++) {
      odd ^= cell.array[at] == '"';
    }
    return odd;
  }

  private static boolean holdsEscape(Slice row, byte delimiter) {
    for (int at = row.from; at + 1 < row.to; at++) {
      if (row.array[at] == '\\' && (row.array[at + 1] == '"' || row.array[at + 1] == delimiter)) {
        return true;
      }
    }
    return false;
  }
}
