package org.urlonce;

import java.io.Closeable;
import java.io.IOException;

/**
 * The keys of earlier runs, as one run sees them. The store module provides one on disk.
 *
 * <p>A run offers every key that it would write, in sorted ranges that don't overlap, from several
 * threads. It commits once its output is safe. What was never committed must be forgotten.
 */
public interface History {
  /** The rules that made the history's keys. A job that uses the history adopts these rules. */
  UrlRules rules();

  /** The memory that it needs outside the Java heap, which the run leaves for it. */
  Size memory();

  /**
   * Starts a run, and drops whatever a failed one left uncommitted. It fails if no commit could
   * work.
   */
  void begin() throws IOException;

  /** Starts a range of keys, for one thread. */
  Range openRange() throws IOException;

  /**
   * A temporary history that starts empty, and is gone when the store is closed. A run that commits
   * in rounds keeps in it what the later rounds must know. This is called only if {@link
   * #remembers} is true.
   */
  History notes() throws IOException;

  /** Whether {@link #commit} makes lasting changes, so that the output must be durable first. */
  boolean remembers();

  /** Remembers the keys of all closed ranges, all or none. */
  void commit() throws IOException;

  /**
   * Takes keys in ascending unsigned byte order. A key may come twice only if it is looked up and
   * not added.
   */
  interface Range extends Closeable {
    /** Says whether a key is new, and if so holds it for the next commit. */
    boolean add(byte[] bytes, int from, int to) throws IOException;

    /**
     * When a key was first seen, in milliseconds since 1970, or -1 if it is new. This changes
     * nothing.
     */
    long firstSeen(byte[] bytes, int from, int to) throws IOException;
  }
}
