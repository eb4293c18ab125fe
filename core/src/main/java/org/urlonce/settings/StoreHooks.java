package org.urlonce.settings;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;

/** What the seen store needs of a run, beyond what any {@link History} gets. */
public interface StoreHooks {
  /** For a job with no history, or with a caller's own. */
  StoreHooks NONE = new StoreHooks() {};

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

  /**
   * Whether a range could be opened without waiting for another run. Once true, it stays true. A
   * run that commits in rounds keeps reading its current round until this is true.
   */
  default boolean isReady() {
    return true;
  }

  /**
   * Does all of a commit that can be done without changing any key, before the output is published.
   */
  default void prepare() throws IOException {}

  static StoreHooks of(@Nullable History history) {
    return history instanceof StoreHooks hooks ? hooks : NONE;
  }
}
