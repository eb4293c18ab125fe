package org.urlonce.format;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Finds the key columns of a row. */
final class TableValues implements Values {
  private final Cells cells;
  private final int[] columns;
  private final int lastColumn;
  private final Bytes[] scratch;

  TableValues(Cells cells, List<Integer> columns) {
    this.cells = cells;
    this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
    this.lastColumn = Collections.max(columns);
    this.scratch = Stream.generate(Bytes::new).limit(columns.size()).toArray(Bytes[]::new);
  }

  @Override
  public void find(Slice record, Slice[] parts) {
    for (Slice part : parts) {
      part.clear();
    }
    cells.start(record.array, record.from, record.to);
    for (int column = 0; column <= lastColumn && cells.next(); column++) {
      for (int part = 0; part < columns.length; part++) {
        if (columns[part] == column) {
          cells.value(parts[part], scratch[part]);
        }
      }
    }
  }
}
