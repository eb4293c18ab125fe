package org.urlonce.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.disk.RandomFile;

/** Makes a line for each record of a file that is not made of lines. */
public interface Extractor extends Serializable {
  /**
   * Opens the lines.
   *
   * @param content the file's bytes, unpacked, which stay the caller's to close
   * @param file opens the file, if it must be read in another order
   * @param memory the most that this may take
   */
  InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory)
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
