package org.urlonce.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.store.SeenStore;

/**
 * Opens stores for the commands. A job with no store never loads this class, or those of the store.
 */
final class Stores {
  static final Size LEAST_MEMORY = Size.mebibytes(256);

  /** The heap's share of the least memory. The JVM itself and two open stores take the rest. */
  private static final Size HEAP = Size.mebibytes(32);

  private Stores() {}

  /** Runs a job that writes only what is new to a store. */
  static Totals runWith(
      Path directory,
      @Nullable UrlRules rules,
      SelectionOptions options,
      JobBuilder builder,
      Listener listener)
      throws IOException {
    try (SeenStore store = SeenStore.inspect(directory, rules, listener)) {
      setAge(store, options.age);
      String batch = options.batch;
      History history =
          options.dryRun
              ? (batch == null ? store.dryRun() : store.dryRun(batch))
              : (batch == null ? store.history() : store.history(batch));
      Job job = builder.seen(history).build();
      if (options.dryRun && !store.exists()) {
        listener.notice(directory + ": there is no store here yet, so every URL is new");
      }
      return UrlOnce.run(job);
    }
  }

  static void setAge(SeenStore store, AgeOption option) {
    Duration age = option.age();
    if (age != null) {
      store.setMaxAge(age);
    } else if (option.isGiven()) {
      store.clearMaxAge();
    }
  }

  static Size checkMemory(Size memory) {
    if (memory.bytes() < LEAST_MEMORY.bytes()) {
      throw new UsageException("with a store, --memory must be at least " + LEAST_MEMORY);
    }
    return memory;
  }

  static Listener notices() {
    return new Progress(false, Terminal::draw);
  }

  static SeenStore existing(Path directory) throws IOException {
    SeenStore store = SeenStore.inspect(directory, null, notices());
    if (!store.exists()) {
      store.close();
      throw new UrlOnceException(directory + ": there is no store here");
    }
    return store;
  }

  static void inLeastMemory(IORunnable action) throws IOException {
    try (Heap.Limit heap = new Heap.Limit()) {
      heap.set(HEAP.bytes());
      action.run();
    }
  }
}
