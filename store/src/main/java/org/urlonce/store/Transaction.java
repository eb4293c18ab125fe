package org.urlonce.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.urlonce.UrlOnceException;

/**
 * Changes that are not committed yet, in sorted ranges that don't overlap. A small transaction is
 * held in memory and goes through RocksDB's log. A large one is written as table files, which
 * RocksDB ingests without copying.
 */
final class Transaction {
  private static final long MOST_HELD_BYTES = 4 << 20;

  /** What a change takes in memory, beside its key. */
  static final int OBJECT_BYTES = 48;

  /** A key with its stamp, or with null to remove the key. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Change(byte[] stored, @Nullable Stamp stamp) {
    byte @Nullable [] value() {
      return stamp == null ? null : stamp.bytes();
    }
  }

  final NewKeyFilter filter;
  private final Path store;
  private final Path staging;
  private final Tuning tuning;

  private final AtomicLong heldBytes = new AtomicLong();
  private final List<List<Change>> held = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private long growth;

  /** The entry that marks a resumable run's commit, if any. It sorts after the counters. */
  private byte @Nullable [] mark;

  Transaction(Path store, Path staging, Tuning tuning, NewKeyFilter filter) {
    this.filter = filter;
    this.store = store;
    this.staging = staging;
    this.tuning = tuning;
  }

  /** Starts a range, for one thread. */
  Changes openRange() {
    return new Changes(this);
  }

  /** The keys added, less those removed. */
  synchronized long growth() {
    return growth;
  }

  synchronized boolean isEmpty() {
    return held.isEmpty() && files.isEmpty() && mark == null;
  }

  synchronized void mark(byte[] entry) {
    mark = entry;
  }

  synchronized boolean isSmall() {
    return files.isEmpty();
  }

  /** Whether there is memory to hold one more change, to a key of this length. */
  boolean mayHold(int keyBytes) {
    return heldBytes.addAndGet(keyBytes + OBJECT_BYTES) <= MOST_HELD_BYTES;
  }

  synchronized void endRange(List<Change> stillHeld, long rangeGrowth) {
    if (!stillHeld.isEmpty()) {
      held.add(stillHeld);
    }
    growth += rangeGrowth;
  }

  synchronized void addTo(WriteBatch batch, byte[] counters) throws RocksDBException {
    for (List<Change> range : held) {
      for (Change change : range) {
        byte[] value = change.value();
        if (value != null) {
          batch.put(change.stored(), value);
        } else {
          batch.delete(change.stored());
        }
      }
    }
    batch.put(Keys.COUNTERS, counters);
    if (mark != null) {
      batch.put(mark, new byte[0]);
    }
  }

  synchronized List<String> toFiles(byte[] counters) throws IOException {
    for (List<Change> range : held) {
      try (TableFile file = newFile()) {
        file.addAll(range);
      }
    }
    try (TableFile file = newFile()) {
      file.put(Keys.COUNTERS, counters);
      if (mark != null) {
        file.put(mark, new byte[0]);
      }
    }
    return files;
  }

  synchronized TableFile newFile() throws IOException {
    try {
      files.add(
          tuning.nativeName(
              Files.createDirectories(staging)
                  .resolve(files.size() + "-" + System.nanoTime() + ".sst")));
    } catch (IOException e) {
      throw UrlOnceException.about(store, e);
    }
    return new TableFile(store, files.get(files.size() - 1), tuning);
  }
}
