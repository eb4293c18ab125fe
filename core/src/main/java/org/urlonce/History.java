package org.urlonce;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The keys of earlier runs, as one run sees them. The store module provides one on disk.
 *
 * <p>A run offers every key that it would write, in sorted ranges that don't overlap, from several
 * threads. It commits once its output is safe. What was never committed must be forgotten.
 */
public interface History {
  /** The file that makes a directory a seen store. */
  String MARKER = "urlonce-store.properties";

  /** Where it is on disk, which no input or output of the run may overlap. */
  default Optional<Path> directory() {
    return Optional.empty();
  }

  /**
   * Whether it forgets the run's keys. The inputs may then be keys that were printed or exported.
   */
  default boolean forgets() {
    return false;
  }

  /** The rules that made its keys, which a job that uses it takes on. */
  UrlRules rules();

  /** The memory that it needs outside the Java heap, which the run leaves for it. */
  Size memory();

  /** Starts a run, and drops whatever a failed one left uncommitted. */
  void begin();

  /** Starts a range of keys, for one thread. */
  Range openRange() throws IOException;

  /** Whether {@link #commit} makes lasting changes, so that the output must be durable first. */
  boolean remembers();

  /** Does all of a commit that can be done without changing any key, before the output is shown. */
  default void prepare() throws IOException {}

  /** Remembers the keys of all closed ranges, all or none. */
  void commit() throws IOException;

  /** Keys in rising unsigned byte order. */
  interface Range extends Closeable {
    /** Says whether a key is new, and if so holds it for the next commit. */
    boolean add(byte[] bytes, int from, int to) throws IOException;
  }
}
