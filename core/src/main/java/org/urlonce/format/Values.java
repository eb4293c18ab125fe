package org.urlonce.format;

import org.urlonce.bytes.Slice;

/** Finds the parts of a record's key, for one thread. */
interface Values {
  /**
   * Points each slice at the value of its part, or empties it if the record has none. They are
   * valid until the next call.
   */
  void find(Slice record, Slice[] parts) throws BadRecordException;
}
