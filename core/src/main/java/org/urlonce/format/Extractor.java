package org.urlonce.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.disk.RandomFile;
import org.urlonce.work.Budget;

/** Makes a line for each record of a file that is not made of lines. */
public interface Extractor extends Serializable {
  /**
   * Opens the lines.
   *
   * @param content the file's bytes, unpacked, which stay the caller's to close
   * @param file opens the file, if it must be read in another order
   * @param budget the most memory and threads that this may take
   */
  InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException;

  /** Whether storing the lines costs less than making them again. */
  default boolean isCostly() {
    return true;
  }

  /** What its code takes of the process's memory. */
  default long codeBytes() {
    return 0;
  }
}
