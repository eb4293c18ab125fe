package org.urlonce.format;

import java.util.List;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.Found;
import org.urlonce.key.Value;

/**
 * Finds the keys of records, for one thread.
 *
 * <p>The parts of a compound key are joined by tabs. A tab inside a part gets a space after it. No
 * part starts with a space, so such a tab cannot be mistaken for one that joins two parts.
 */
public interface KeyFinder {

  /** Points {@code into} at the first part of a key, or at the whole key if it is not compound. */
  static Slice firstPart(Slice key, boolean isCompound, Slice into) {
    int end = isCompound ? key.find('\t') : key.to;
    while (end + 1 < key.to && key.array[end + 1] == ' ') {
      end = Words.find(key.array, end + 1, key.to, '\t', '\t');
    }
    return into.set(key.array, key.from, end);
  }

  /** Points the slice at a record's key, if it has one, until the next call. */
  Found find(Records records, int record, Slice key) throws BadRecordException;

  /** Reads the value that ranks the last record that had a key. See {@link Value#read}. */
  default Value.Kind readRank(Value into) throws BadRecordException {
    return Value.Kind.NULL;
  }

  /**
   * Reads the last record's values of the summed fields into {@code into}, from index {@code at}
   * on. Those elements must be zero beforehand.
   */
  default void readSums(long[] into, int at) throws BadRecordException {}

  /** Notes what the last record has in the job's fields outside the key. */
  default void noteFields() {}

  /** What was noted of each of those fields since the last call. A plain file has no fields. */
  default List<FieldSample> takeSamples() {
    return List.of();
  }

  /** The field that {@link #readRank} reads, for an error message. */
  default Field rank() {
    return new Field();
  }

  /** What a record that lacks the key has instead, for a message. */
  default String describe(Slice record) {
    return "";
  }
}
