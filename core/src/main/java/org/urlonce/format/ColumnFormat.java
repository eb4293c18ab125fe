package org.urlonce.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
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
  /**
   * What a file holds.
   *
   * @param columns the paths of the columns that have one value in each row
   * @param topLevel the names of all columns, as numbers count them
   * @param identity equal for two files just if their rows can share an output
   */
  record Schema(List<String> columns, List<String> topLevel, String identity) {}

  /** Some rows of one file. */
  interface Part {
    String name();

    long size();

    RandomFile open() throws IOException;

    /** The numbers of the rows. This is asked by one thread at a time. */
    BitSet rows() throws IOException;
  }

  /** A file to make, which takes its schema and metadata from its first part. */
  record Copy(IOSupplier<OutputStream> output, List<Part> parts) {}

  Schema describe(RandomFile file, long memory) throws IOException;

  /**
   * Some columns of a file as lines, made by {@link Columns#addValue}. The file stays the caller's
   * to close.
   */
  InputStream lines(RandomFile file, List<String> columns, long memory) throws IOException;

  /** Makes the files. Each fault names its part. */
  void copy(List<Copy> files, Budget budget, TempSpace space, Listener listener) throws IOException;
}
