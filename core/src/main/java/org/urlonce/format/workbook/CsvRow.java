package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.table.CellWriter;

/** Gathers cells, and writes them as a row of CSV. It is used again for each row. */
final class CsvRow {
  static final BitSet NO_COLUMNS = new BitSet();

  /** Texts that start with a sign, but that no spreadsheet takes for formulas. */
  private static final Pattern HARMLESS = Pattern.compile("-|[+-][\\d.]+");

  private final List<String> cells = new ArrayList<>();
  private final BitSet texts = new BitSet();

  /** A header with these names. */
  static Bytes header(List<String> names) {
    CsvRow row = new CsvRow();
    row.cells.addAll(names);
    row.texts.set(0, names.size());
    return row.writeTo(new Bytes(), 0, NO_COLUMNS);
  }

  /**
   * Takes some cells of a sheet's current row.
   *
   * @param guards whether a text that a spreadsheet would run as a formula gets an apostrophe
   */
  CsvRow take(Sheet sheet, ColumnMove move, boolean guards) {
    int count = Math.min(move.count(), sheet.cells.size() - move.from());
    cells.addAll(
        Collections.nCopies(count > 0 ? Math.max(0, move.to() + count - cells.size()) : 0, ""));
    for (int i = 0; i < count; i++) {
      cells.set(move.to() + i, sheet.cells.get(move.from() + i));
      texts.set(move.to() + i, guards && sheet.texts.get(move.from() + i));
    }
    return this;
  }

  /**
   * Writes the row with {@code width} cells at least, and empties it. A text in one of the {@code
   * quoted} columns gets quotes, whether it needs them or not.
   */
  Bytes writeTo(Bytes out, int width, BitSet quoted) {
    for (int column = 0; column < Math.max(width, cells.size()); column++) {
      if (column > 0) {
        out.add(',');
      }
      if (column < cells.size() && !cells.get(column).isEmpty()) {
        String cell = cells.get(column);
        boolean isText = texts.get(column);
        CellWriter.addCsv(
            Slice.of(cell.getBytes(UTF_8)),
            isText && !HARMLESS.matcher(cell).matches(),
            isText && quoted.get(column),
            out);
      }
    }
    cells.clear();
    texts.clear();
    return out.add('\n');
  }
}
