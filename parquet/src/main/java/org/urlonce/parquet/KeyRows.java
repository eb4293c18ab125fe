package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.codec.WindowException;
import org.urlonce.format.LineStream;
import org.urlonce.format.columns.ColumnFormat;
import org.urlonce.format.columns.RowFrames;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;

/** Some columns of a file, as a frame for each row. */
final class KeyRows extends LineStream {
  private static final int STEP_BYTES = 32 << 10;

  private final long rows;
  private final KeyValues[] values;
  private final Closer sources = new Closer();
  private long row;

  /**
   * Reads within the memory that the file's footer has left, and unpacks as many pages at once as
   * that and the threads allow.
   */
  KeyRows(ParquetFile file, List<ColumnFormat.Wanted> wanted, Budget budget) throws IOException {
    List<String> paths = file.columns().stream().map(Column::path).toList();
    int[] columns = wanted.stream().mapToInt(column -> paths.indexOf(column.path())).toArray();
    long needed = 1;
    for (int column : columns) {
      needed += outline(file, column).memory();
    }
    long free = budget.bytes() - file.footerMemory();
    if (needed > free) {
      throw ParquetFile.tooLarge(needed, WindowException.memoryFor(needed + file.footerMemory()));
    }
    // One page is being read while each thread unpacks another. The current dictionary takes a
    // further share.
    int atOnce =
        budget.threads() == 1 ? 1 : Budget.clamp(free / needed - 1, 1, budget.threads() + 1);
    this.rows = file.footer().num_rows;
    this.values = new KeyValues[columns.length];
    for (int i = 0; i < columns.length; i++) {
      Column column = file.columns().get(columns[i]);
      PageSource pages =
          sources.add(
              new PageSource(
                  file.file(), file.chunks(columns[i]), Plain.of(column.type()), atOnce));
      values[i] = new KeyValues(new ValueReader(pages, column), column, wanted.get(i).use());
    }
  }

  @Override
  protected boolean addLines(Bytes out) throws IOException {
    try {
      for (; row < rows && out.length() < STEP_BYTES; row++) {
        int frame = RowFrames.begin(row, out);
        for (KeyValues column : values) {
          column.addNext(out);
        }
        RowFrames.end(frame, out);
      }
      return out.length() > 0;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      throw ParquetFile.damaged(e);
    }
  }

  @Override
  public void close() throws IOException {
    sources.close();
  }

  private static PageHeaders.Outline outline(ParquetFile file, int column) throws IOException {
    PageHeaders.Outline all = PageHeaders.Outline.NONE;
    try {
      for (RowGroup group : file.footer().row_groups) {
        ColumnMetaData chunk = group.columns.get(column).meta_data;
        if (chunk.num_values != group.num_rows) {
          throw new EOFException("a column's values do not add up");
        }
        Heap.makeRoom(0);
        all = all.and(PageHeaders.outline(file.file(), chunk));
      }
    } catch (IOException | RuntimeException e) {
      throw ParquetFile.damaged(e);
    }
    return all;
  }
}
