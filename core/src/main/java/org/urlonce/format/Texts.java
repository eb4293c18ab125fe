package org.urlonce.format;

import java.util.function.Consumer;
import org.urlonce.bytes.Slice;

/** Goes through the cells or other texts of records, for one thread. */
public interface Texts {
  /** Shows each, which lasts until the next. */
  void forEach(Slice record, Consumer<Slice> visitor) throws BadRecordException;
}
