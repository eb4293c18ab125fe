package org.urlonce.format.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BoundedXml;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;
import org.urlonce.format.Names;
import org.urlonce.format.table.Table;
import org.urlonce.settings.Parsing;
import org.urlonce.work.Budget;

/**
 * Writes some sheets of a workbook as one CSV table.
 *
 * @param tempDirectory see {@link Workbook}
 * @param table the layout of that table
 * @param width how many cells each row has at least
 * @param isJoined whether the table has a header of its own. If not, it is one sheet from its top.
 * @param sheets the sheets
 */
record WorkbookTable(
    String tempDirectory, Table table, int width, boolean isJoined, List<Placed> sheets)
    implements Extractor {
  private static final int STEP_BYTES = 16 << 10;

  /**
   * Where a sheet's cells go.
   *
   * @param tab the sheet
   * @param above how many filled rows lie above its data, the header among them
   * @param columns its own columns for the job's fields, as {@link Table#columns} has them
   * @param named how many columns its header has. Later cells go after the table's last column.
   * @param moves where the columns of its header go
   */
  record Placed(
      Workbook.Tab tab, int above, List<Integer> columns, int named, List<ColumnMove> moves)
      implements Serializable {}

  /** The columns of a key that is given by numbers. */
  static List<Integer> numberedKey(Parsing parsing) {
    return parsing.keys().stream()
        .map(key -> Names.firstNumber(key) - 1)
        .filter(column -> column >= 0)
        .toList();
  }

  @Override
  public long codeBytes() {
    return BoundedXml.CODE_BYTES;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException {
    return new Text(new Workbook(file.get(), budget.bytes(), tempDirectory));
  }

  private final class Text extends LineStream {
    private final Workbook book;
    private final Iterator<Placed> unread = sheets.iterator();
    private boolean lacksHeader = isJoined;
    private @Nullable Rows rows;

    Text(Workbook book) {
      this.book = book;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      if (lacksHeader) {
        out.add(table.header(List.of()));
        lacksHeader = false;
      }
      while (out.length() < STEP_BYTES && (rows != null || unread.hasNext())) {
        Heap.makeRoom(0);
        rows = rows != null ? rows : new Rows(book, unread.next());
        if (!rows.addSome(out)) {
          rows.close();
          rows = null;
        }
      }
      if (out.length() == 0) {
        book.checkTexts();
      }
      return out.length() > 0;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(rows, book);
    }
  }

  /** The rows of one sheet. */
  private final class Rows implements Closeable {
    private final Placed place;
    private final Sheet sheet;
    private final KeyLinks links;
    private final SheetCheck check;
    private final CsvRow row = new CsvRow();
    private final BitSet quoted = new BitSet();
    private final ColumnMove unnamed;
    private List<String> ownHeader = List.of();
    private int count;
    private int widest = width;

    Rows(Workbook book, Placed place) throws IOException {
      this.place = place;
      this.links =
          new KeyLinks(
              book,
              place.tab(),
              isJoined ? place.columns().subList(0, table.parts()) : numberedKey(table.parsing()));
      this.check = new SheetCheck(place, table.parsing());
      this.unnamed =
          isJoined ? new ColumnMove(place.named(), width, Integer.MAX_VALUE) : ColumnMove.NONE;
      this.sheet = book.openSheet(place.tab());
      // See Table.ofWorkbook for why.
      if (table.parsing().fields().decimal() != null) {
        table.columns().stream()
            .skip(table.parts())
            .filter(column -> column >= 0)
            .forEach(quoted::set);
      }
    }

    /** Adds rows until the text is long enough, or returns false at the sheet's end. */
    boolean addSome(Bytes out) throws IOException {
      while (out.length() < STEP_BYTES) {
        if (!sheet.next()) {
          check.end();
          return false;
        } else if (count++ < place.above()) {
          addTop(out);
        } else if (isJoined && sheet.cells.equals(ownHeader)) {
          // It must repeat the table's header, to be known for a repeat of the sheet's.
          out.add(table.headerRow());
        } else {
          links.replaceIn(sheet);
          check.add(sheet);
          write(out);
        }
      }
      return true;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(sheet, links);
    }

    private void addTop(Bytes out) throws IOException {
      ownHeader = List.copyOf(sheet.cells);
      if (!isJoined) {
        links.replaceIn(sheet);
        write(out);
      }
    }

    private void write(Bytes out) {
      boolean isData = count > place.above();
      for (ColumnMove move : place.moves()) {
        row.take(sheet, move, true);
      }
      widest = isJoined || !isData ? widest : Math.max(widest, sheet.cells.size());
      row.take(sheet, unnamed, true).writeTo(out, widest, isData ? quoted : CsvRow.NO_COLUMNS);
    }
  }
}
