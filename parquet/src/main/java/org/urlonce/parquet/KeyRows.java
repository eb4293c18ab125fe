package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.urlonce.bytes.Bytes;
import org.urlonce.codec.WindowException;
import org.urlonce.format.LineStream;
import org.urlonce.format.columns.ColumnFormat;
import org.urlonce.format.columns.RowFrames;
import org.urlonce.work.Ledger;

/** Some columns of a file, as a frame for each row. */
final class KeyRows extends LineStream {
  private static final int BATCH_BYTES = 32 << 10;

  private final ParquetFile file;
  private final int[] columns;
  private final KeyValues[] values;
  private final Ledger.Lease lease;
  private final List<PageSource> sources = new ArrayList<>();
  private final List<ValueReader> readers = new ArrayList<>();

  private int nextGroup;
  private long row;
  private long groupEnd;

  KeyRows(ParquetFile file, List<ColumnFormat.Wanted> wanted, Ledger.Lease lease) {
    List<String> all = file.columns().stream().map(Column::path).toList();
    this.file = file;
    this.columns = wanted.stream().mapToInt(column -> all.indexOf(column.path())).toArray();
    this.lease = lease;
    this.values = new KeyValues[columns.length];
    Arrays.setAll(values, i -> new KeyValues(file.columns().get(columns[i]), wanted.get(i).use()));
  }

  @Override
  protected boolean addLines(Bytes out) throws IOException {
    try {
      while (row == groupEnd && nextGroup < file.footer().row_groups.size()) {
        openGroup(nextGroup++);
      }
      for (; row < groupEnd && out.length() < BATCH_BYTES; row++) {
        int frame = RowFrames.begin(row, out);
        for (int i = 0; i < values.length; i++) {
          ValueReader reader = readers.get(i);
          if (!reader.next()) {
            throw new EOFException("a column's values do not add up");
          }
          values[i].add(reader, out);
        }
        RowFrames.end(frame, out);
      }
      return out.length() > 0;
    } catch (Ledger.Shortage e) {
      throw ParquetFile.tooLarge(e.bytes, WindowException.memoryFor(e.bytes));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      throw ParquetFile.damaged(e);
    }
  }

  private void openGroup(int group) throws IOException {
    sources.forEach(PageSource::release);
    sources.clear();
    readers.clear();

    long rows = file.footer().row_groups.get(group).num_rows;
    groupEnd += rows;
    for (int i = 0; rows > 0 && i < columns.length; i++) {
      ColumnMetaData chunk = file.chunk(group, columns[i]);
      if (chunk.num_values != rows) {
        throw new EOFException("a column's values do not add up");
      }
      sources.add(new PageSource(file.file(), chunk, lease));
      readers.add(new ValueReader(sources.get(i), file.columns().get(columns[i])));
    }
  }
}
