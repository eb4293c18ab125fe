package org.urlonce.format;

import java.util.function.Consumer;
import org.urlonce.bytes.Slice;

/** Goes through the cells or other texts of records, for one thread. */
public interface Texts {
  /** Passes each text of a record to the visitor. A slice is valid only until the next one. */
  void forEach(Slice record, Consumer<Slice> visitor) throws BadRecordException;
}
