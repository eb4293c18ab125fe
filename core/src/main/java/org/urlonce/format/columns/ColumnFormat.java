package org.urlonce.format.columns;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.Listener;
import org.urlonce.disk.RandomFile;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * A format that stores columns, which is Parquet. Its code is a module of its own, and is loaded
 * only for such a file. Faults are plain exceptions, to which the caller adds the file's name.
 */
public interface ColumnFormat extends Serializable {

  /** Some rows of one file. */
  interface Part {
    String name();

    long size();

    Schema schema();

    RandomFile open() throws IOException;

    /** Which rows go to which output. This is asked by one thread at a time. */
    RowShards rows() throws IOException;
  }

  /**
   * Files to make of the same inputs.
   *
   * @param outputs opens each, by its shard
   * @param whenWhole is told the shard of each that is whole and closed
   * @param parts their rows
   * @param schema that of all parts together
   * @param dropsIndex whether they may lose labels of rows that only the metadata hold
   * @param copiesBytes whether a part that loses no row is copied as it is
   * @param shards how many the job has in all, which fixes the size of a page
   */
  record Copy(
      List<IOSupplier<OutputStream>> outputs,
      IOConsumer<Integer> whenWhole,
      List<Part> parts,
      Schema schema,
      boolean dropsIndex,
      boolean copiesBytes,
      int shards) {}

  Schema describe(RandomFile file, long memory) throws IOException;

  /**
   * The values of some columns, as {@link RowFrames} has them. The file stays the caller's to
   * close.
   *
   * @param ranks whether the last of the columns ranks the rows, and is no part of their key
   */
  InputStream rows(RandomFile file, List<String> columns, boolean ranks, long memory)
      throws IOException;

  /** Makes the files. Each fault names its part. */
  void copy(List<Copy> files, Budget budget, TempSpace space, Listener listener) throws IOException;
}
