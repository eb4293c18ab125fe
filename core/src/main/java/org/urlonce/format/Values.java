package org.urlonce.format;

import java.util.List;
import org.urlonce.bytes.Slice;

/** Finds the values of some fields in a record, for one thread. */
public interface Values {
  /** Fills the fields, which are valid until the next call. */
  void find(Slice record, Field[] fields) throws BadRecordException;

  /** Whether a record only repeats its table's header, as in tables that were joined with cat. */
  default boolean isHeader(Slice record) {
    return false;
  }

  /**
   * Takes the next element off the value of a field that is an array. Returns false at the array's
   * end.
   */
  default boolean takeElement(Slice array, Field element) {
    return false;
  }

  /** Whether the file is written as is usual where the decimal mark is a comma. */
  default boolean suggestsComma() {
    return false;
  }

  /** The names of the fields that a record has. */
  List<String> names(Slice record);
}
