package org.urlonce.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Value;

/** Finds the values of some fields in a record, for one thread. */
public interface Values {
  /** Fills the fields, which are valid until the next call. */
  void find(Slice record, Field[] fields) throws BadRecordException;

  /** Reads the field that ranks the record, which must not be empty. See {@link Value#read}. */
  default Value.@Nullable Kind readRank(Field field, Value into) {
    return into.read(field.value);
  }

  /** The names of the fields that a record has. */
  List<String> names(Slice record);
}
