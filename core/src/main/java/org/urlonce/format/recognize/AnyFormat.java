package org.urlonce.format.recognize;

import java.io.IOException;
import org.apache.commons.io.function.IORunnable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.columns.Columns;
import org.urlonce.format.table.CellWriter;
import org.urlonce.settings.Parsing;

/** What the later steps need of a particular format, under names that do not say which. */
public final class AnyFormat {
  private AnyFormat() {}

  /**
   * The memory of a process that reads a file and copies its rows to some outputs, or 0 if that
   * does not depend on the file.
   */
  public static long memoryNeeded(String name, RandomFile file, Parsing parsing, int outputs)
      throws IOException {
    return Columns.memoryNeeded(name, file, parsing, outputs);
  }

  /** Adds a cell to a row of a report, and calls {@code flush} between the parts of a long one. */
  public static Bytes addReportCell(Slice text, Bytes out, IORunnable flush) throws IOException {
    return CellWriter.addTsv(text, out, flush);
  }
}
