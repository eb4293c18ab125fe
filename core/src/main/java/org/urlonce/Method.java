package org.urlonce;

import java.util.Locale;

/** How equal keys are found. All but {@link #BITMAP} are exact and write the same bytes. */
public enum Method {
  /** Starts in memory, and moves on to the method that suits the job when the memory is full. */
  AUTO,
  /** Scatters keys by hash to temporary files, so that equal keys meet. */
  PARTITION,
  /** Sorts runs of keys and merges them. */
  SORT,
  /** Proves most keys new with a table of fingerprints, and compares only the rest. */
  SIEVE,
  /** Keeps one bit for each hash value. <b>Loses</b> the keys whose hashes collide. */
  BITMAP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
