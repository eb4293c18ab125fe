package org.urlonce.format;

import java.util.List;
import org.urlonce.bytes.Slice;

/** Finds the parts of a record's key, for one thread. */
interface Values {
  /**
   * Points each slice at the value of its part, or empties it if that is null. They are valid until
   * the next call. Returns false if the record lacks one of the fields.
   */
  boolean find(Slice record, Slice[] parts) throws BadRecordException;

  /** The fields that a record has. */
  List<String> names(Slice record);
}
