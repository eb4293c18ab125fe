package org.urlonce;

import java.util.Locale;

/** Why a record was not written. */
public enum Reason {
  /**
   * Another record with the same key was chosen. The chosen record was either written, or then
   * removed by a list, the store or {@link Only}.
   */
  DUPLICATE,
  /** Its key is in a list to exclude. */
  EXCLUDE,
  /** Its key is missing from a list to intersect with. */
  INTERSECT,
  /** The store has seen its key. */
  SEEN,
  /** Its key occurs too often or too seldom. */
  ONLY,
  /** A block list covers the record, or it belongs to none of the wanted hosts. */
  HOSTS,
  /** Its key matches none of the patterns to keep. */
  MATCH,
  /** Its key matches a pattern to drop. */
  SKIP,
  /** One of its fields fails a condition. */
  WHERE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
