package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BoundedXml;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;
import org.urlonce.format.table.CellWriter;

/**
 * Writes some sheets of a workbook as one CSV table.
 *
 * @param tempDirectory see {@link Workbook}
 * @param header the columns of all those sheets, or none if the rows are written as they are
 * @param sheets the sheets
 */
public record WorkbookTable(String tempDirectory, List<String> header, List<Placed> sheets)
    implements Extractor {
  private static final int BATCH_BYTES = 16 << 10;

  /** Texts that start with a sign, but that no spreadsheet takes for formulas. */
  private static final Pattern HARMLESS = Pattern.compile("-|[+-][\\d.]+");

  /**
   * Where a sheet's cells go.
   *
   * @param name the sheet's file in the archive
   * @param above how many rows to skip: the header and the non-empty rows above it
   * @param columns for each column of the sheet's header, its index in the table. Cells beyond the
   *     header go after the table's last column.
   */
  record Placed(String name, int above, List<Integer> columns) implements Serializable {}

  @Override
  public long codeBytes() {
    return BoundedXml.CODE_BYTES;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory)
      throws IOException {
    return new Rows(new Workbook(file.get(), memory, tempDirectory));
  }

  private final class Rows extends LineStream {
    private final Workbook book;
    private final List<String> cells = new ArrayList<>();
    private final BitSet texts = new BitSet();
    private int width = header.size();
    private int index = -1;
    private @Nullable Sheet sheet;

    Rows(Workbook book) {
      this.book = book;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      Heap.makeRoom(0);
      if (index < 0 && !header.isEmpty()) {
        cells.addAll(header);
        texts.set(0, width);
        write(out);
      }
      while (out.length() < BATCH_BYTES && index < sheets.size()) {
        if (sheet != null && sheet.next()) {
          place(sheet, sheets.get(index).columns());
          write(out);
        } else {
          openNext();
        }
      }
      return out.length() > 0;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(sheet, book);
    }

    private void openNext() throws IOException {
      if (sheet != null) {

        sheet.close();
      }
      sheet = ++index < sheets.size() ? book.openSheet(sheets.get(index).name()) : null;
      if (sheet == null) {
        book.checkTexts();
      }
      for (int row = 0; sheet != null && row < sheets.get(index).above(); row++) {
        sheet.next();
      }
    }

    private void place(Sheet row, List<Integer> columns) {
      for (int own = 0; own < row.cells.size(); own++) {
        int column = own < columns.size() ? columns.get(own) : header.size() + own - columns.size();
        cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), ""));
        cells.set(column, row.cells.get(own));
        texts.set(column, row.texts.get(own));
      }
    }

    private void write(Bytes out) {
      width = header.isEmpty() ? Math.max(width, cells.size()) : width;
      for (int column = 0; column < Math.max(width, cells.size()); column++) {
        String cell = column < cells.size() ? cells.get(column) : "";
        if (column > 0) {
          out.add(',');
        }
        CellWriter.addCsv(
            Slice.of(cell.getBytes(UTF_8)),
            texts.get(column) && !HARMLESS.matcher(cell).matches(),
            out);
      }
      out.add('\n');
      cells.clear();
      texts.clear();
    }
  }
}
