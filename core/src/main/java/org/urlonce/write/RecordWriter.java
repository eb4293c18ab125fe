package org.urlonce.write;

import java.io.Closeable;
import java.io.IOException;
import org.urlonce.decide.Delivery;
import org.urlonce.work.Budget;

/** Writes the records that are kept, or the duplicates, in input order. */
public interface RecordWriter extends Delivery, Closeable {
  /**
   * Writes all that is left, once every chunk has been delivered.
   *
   * @param budget what it may use, now that no method needs any
   */
  void finish(Budget budget) throws IOException;
}
