package org.urlonce.format;

import org.urlonce.bytes.Slice;

/**
 * Finds the keys of records, for one thread.
 *
 * <p>The parts of a compound key are joined by tabs. A part never starts with a space, so a tab
 * inside a part is told from those by a space after it.
 */
public interface KeyFinder {
  /** How far the search for a record's key got. Each constant is further than those before it. */
  enum Found {
    /** There was no record. */
    NOTHING,
    /** The record is broken. */
    BROKEN,
    /** It is sound, but lacks a field of the key. */
    RECORD,
    /** It has those fields, but one holds no value. */
    FIELDS,
    KEY
  }

  /** Points the slice at a record's key, if it has one, until the next call. */
  Found find(Records records, int record, Slice key) throws BadRecordException;

  /** What a record that lacks the key has instead, for a message. */
  default String describe(Slice record) {
    return "";
  }
}
