package org.urlonce.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.RowCopier;
import org.urlonce.format.columns.ColumnFormat;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/** Parquet for the core, which finds this class as a service. */
public final class ParquetFormat implements ColumnFormat {
  private static final long serialVersionUID = 1;

  /** The service loader makes it. */
  public ParquetFormat() {}

  @Override
  public Contents describe(RandomFile file, long memory) throws IOException {
    return ParquetFile.open(file, memory).contents();
  }

  @Override
  public InputStream rows(RandomFile file, List<Wanted> columns, Budget budget) throws IOException {
    return new KeyRows(ParquetFile.open(file, budget.bytes()), columns, budget);
  }

  @Override
  public long memoryNeeded(RandomFile file, List<String> fields, int outputs) throws IOException {
    return new MemoryNeed(file, fields).of(outputs);
  }

  @Override
  public void copy(List<RowCopier.Copy> files, Budget budget, TempSpace space, Listener listener)
      throws IOException {
    try (Copier copier = new Copier(files, budget, space, listener)) {
      copier.run();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ParquetFormat;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
