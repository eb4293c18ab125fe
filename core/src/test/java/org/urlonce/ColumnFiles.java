package org.urlonce;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes and reads Parquet files for the model test. It is an interface because only the tests of
 * the module {@code parquet} have a library for that.
 */
interface ColumnFiles {
  /** Writes rows of the columns n, url, lang and score. An empty score is null. */
  void write(Path file, List<List<String>> rows) throws IOException;

  /** The column n, with a line for each row. */
  String read(Path file) throws IOException;
}
