package org.urlonce.format.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Prefix;
import org.urlonce.format.table.TableHead;
import org.urlonce.settings.Fields;
import org.urlonce.settings.Parsing;

/**
 * Reads the top of one sheet as the CSV that a spreadsheet would save, with the code that reads the
 * head of any CSV.
 */
final class SheetHead implements Lookahead, Closeable {
  /** A spreadsheet makes all rows equally wide. We go by the widest of this many. */
  private static final int MEASURED_ROWS = 100;

  final Workbook.Tab tab;

  /** How many cells each row has at least. It is 0 for an empty sheet. */
  final int width;

  private final Workbook book;
  private final Parsing parsing;
  private final Sheet sheet;
  private final @Nullable KeyLinks links;
  private final CsvRow row = new CsvRow();
  private final Bytes text = new Bytes();
  private final List<Integer> rowStarts = new ArrayList<>();
  private boolean ended;

  /**
   * Opens a sheet.
   *
   * @param asWritten whether the text must be the very one that {@link WorkbookTable} writes of a
   *     sheet that is read alone. If not, it has the cells as they are.
   */
  SheetHead(Workbook book, Workbook.Tab tab, Parsing parsing, boolean asWritten)
      throws IOException {
    int widest = 0;
    try (Sheet top = book.openSheet(tab)) {
      for (int rows = 0; rows < MEASURED_ROWS && top.next(); rows++) {
        widest = Math.max(widest, Math.max(top.cells.size(), top.unsaved.length()));
      }
    }
    this.book = book;
    this.parsing = parsing;
    this.tab = tab;
    this.width = widest;

    this.links = asWritten ? new KeyLinks(book, tab, WorkbookTable.numberedKey(parsing)) : null;
    this.sheet = book.openSheet(tab);
  }

  TableHead reader(String file, Fields fields) throws IOException, BadRecordException {
    return new TableHead(file, Format.CSV, parsing.with(fields, ','), new Prefix(this));
  }

  /** How many of the sheet's filled rows lie in a head. */
  int rowsIn(Head head) {
    return (int) rowStarts.stream().filter(start -> start < head.length()).count();
  }

  @Override
  public Bytes bytes() {
    return text;
  }

  @Override
  public boolean more() throws IOException {
    if (text.length() > Math.max(book.share, 2L * Prefix.MOST_BYTES)) {
      throw new IOException("its first rows are too long for the memory; give a larger --memory");
    }
    Heap.makeRoom(0);
    ended = ended || !sheet.next();
    if (!ended) {
      if (links != null) {
        links.replaceIn(sheet);
      }
      rowStarts.add(text.length());
      row.take(sheet, ColumnMove.NONE, links != null).writeTo(text, width, CsvRow.NO_COLUMNS);
    }
    return !ended;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(sheet, links);
  }
}
