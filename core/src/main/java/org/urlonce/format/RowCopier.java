package org.urlonce.format;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.Listener;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/** Writes the records of a format that are not text, by copying rows from their files. */
public interface RowCopier {
  /** The phase in which rows are copied. */
  String COPYING = "copying";

  /** Some rows of one file. */
  interface Part {
    String name();

    long size();

    Layout layout();

    RandomFile open() throws IOException;

    /** Which rows go to which output. This is asked by one thread at a time. */
    RowShards rows() throws IOException;
  }

  /**
   * The output files to make from one set of inputs.
   *
   * @param outputs an opener for each output, indexed by shard
   * @param whenWhole is called with the shard of each output once that output is complete and
   *     closed
   * @param parts the rows to copy
   * @param layout that of all parts together
   * @param copiesBytes whether a part that loses no row is copied as it is
   * @param shards how many shards the job has in all, which fixes the size of a page
   */
  record Copy(
      List<IOSupplier<OutputStream>> outputs,
      IOConsumer<Integer> whenWhole,
      List<Part> parts,
      Layout layout,
      boolean copiesBytes,
      int shards) {}

  /** The number in its file of the row that a record stands for. */
  long rowOf(Slice record);

  /** Writes the output files. An error names the part that caused it. */
  void copy(List<Copy> files, Budget budget, TempSpace space, Listener listener) throws IOException;
}
