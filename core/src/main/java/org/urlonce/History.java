package org.urlonce;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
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

  /**
   * A time as lookups and exports write it: ISO 8601 in UTC, always with milliseconds, so that it
   * sorts as text.
   */
  static String timeText(long epochMillis) {
    String text = Instant.ofEpochMilli(epochMillis).toString();
    return epochMillis % 1000 == 0 ? text.replace("Z", ".000Z") : text;
  }

  /** A named batch of runs. The history knows which keys the runs with this name have added. */
  interface Batch {
    String name();

    /** A digest of which of the run's keys were not new. It is known once all keys were offered. */
    String seenKeys();

    /**
     * Passes in what {@link #seenKeys} gave in an earlier run of the same job. It is called before
     * any key is offered.
     */
    void compareWith(String seenKeys);

    /**
     * Whether the commit may add a key that was not new in the run given to {@link #compareWith}.
     */
    boolean mayAddOtherKeys() throws IOException;

    /** Makes the next commit record this token, which identifies the run. */
    void markCommit(String token) throws IOException;

    boolean hasCommitted(String token) throws IOException;
  }

  /**
   * The run's named batch, if it has one. Keys that earlier runs of the same batch have committed
   * count as new.
   */
  default Optional<Batch> batch() {
    return Optional.empty();
  }

  /** The history's directory on disk, which no input or output of the run may overlap. */
  default Optional<Path> directory() {
    return Optional.empty();
  }

  /**
   * Whether the run removes its keys from the history. The inputs may then be keys that were
   * printed or exported.
   */
  default boolean forgets() {
    return false;
  }

  /** The rules that made the history's keys. A job that uses the history adopts these rules. */
  UrlRules rules();

  /** The memory that it needs outside the Java heap, which the run leaves for it. */
  Size memory();

  /**
   * Starts a run, and drops whatever a failed one left uncommitted. It fails if no commit could
   * work.
   */
  void begin() throws IOException;

  /**
   * Whether a range could be opened without waiting for another run. Once true, it stays true. A
   * run that commits in batches keeps reading its current batch until this is true.
   */
  default boolean isReady() {
    return true;
  }

  /** Starts a range of keys, for one thread. */
  Range openRange() throws IOException;

  /**
   * A temporary history that starts empty, and is gone when the store is closed. A run that commits
   * in batches notes in it what the later batches must know. This is called only if {@link
   * #remembers} is true.
   */
  History notes() throws IOException;

  /** Whether {@link #commit} makes lasting changes, so that the output must be durable first. */
  boolean remembers();

  /**
   * Does all of a commit that can be done without changing any key, before the output is published.
   */
  default void prepare() throws IOException {}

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
