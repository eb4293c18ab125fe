package org.urlonce.format;

import java.util.List;
import org.urlonce.bytes.Slice;

/** Finds the values of some fields in a record, for one thread. */
interface Values {
  /**
   * Points each slice at the value of its field, or empties it if that is null or absent. They are
   * valid until the next call.
   */
  void find(Slice record, Slice[] parts) throws BadRecordException;

  /** Whether the last record has a field, even if that is null. */
  default boolean has(int field) {
    return true;
  }

  /** The fields that a record has. */
  List<String> names(Slice record);
}
