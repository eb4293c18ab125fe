package org.urlonce.format;

import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.Found;
import org.urlonce.key.Value;

/**
 * Finds the keys of records, for one thread.
 *
 * <p>The parts of a compound key are joined by tabs. A part never starts with a space, so a tab
 * inside a part is told from those by a space after it.
 */
public interface KeyFinder {

  /** Points a slice at the first part of a key, which is all of one that is not compound. */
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
  default Value.@Nullable Kind readRank(Value into) {
    return Value.Kind.ABSENT;
  }

  /** Reads the last record's values that are added up, into some words that are zeros. */
  default void readSums(int recordStart, long[] into, int at) throws BadRecordException {}

  /** Which of the fields beside the key the last record had, as bits. */
  default long fieldsPresent() {
    return 0;
  }

  /** That value, for a message. */
  default Slice rankText() {
    return new Slice();
  }

  /** What a record that lacks the key has instead, for a message. */
  default String describe(Slice record) {
    return "";
  }
}
