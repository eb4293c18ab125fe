package org.urlonce.format.columns;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.urlonce.Listener;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.RowCopier;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * A format that stores columns, which is Parquet. Its code is a module of its own, and is loaded
 * only for such a file. Errors are plain exceptions, to which the caller adds the file's name.
 */
public interface ColumnFormat extends Serializable {

  /** What a job does with the values of a column. */
  enum Use {
    KEY,
    /** They are tested or added up. */
    VALUE,
    RANK
  }

  /**
   * A column that a job reads.
   *
   * @param path its name, or nothing if the file lacks it
   * @param use what it is read for
   */
  record Wanted(String path, Use use) implements Serializable {
    boolean isMissing() {
      return path.isEmpty() && use != Use.KEY;
    }
  }

  /**
   * What a file holds.
   *
   * @param rows how many rows it has
   * @param bytes the unpacked size of each column, by its path
   */
  record Contents(Schema schema, long rows, Map<String, Long> bytes) {}

  Contents describe(RandomFile file, long memory) throws IOException;

  /**
   * A stream of each row's values in {@code columns}, encoded as {@link RowFrames}. The caller must
   * close the file.
   */
  InputStream rows(RandomFile file, List<Wanted> columns, Budget budget) throws IOException;

  /**
   * The memory of a process that reads some fields of a file. This call itself takes hardly any.
   *
   * @param fields those that the job names, or none for all columns
   * @param outputs how many files its rows are copied to at once, which may be 0
   */
  long memoryNeeded(RandomFile file, List<String> fields, int outputs) throws IOException;

  /** Writes the output files. An error names the part that caused it. */
  void copy(List<RowCopier.Copy> files, Budget budget, TempSpace space, Listener listener)
      throws IOException;
}
