package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Uncommitted changes to single keys, which lookups see on top of the committed keys. More changes
 * can be made while a commit is written.
 */
final class Pending {
  private final Storage storage;
  private final Object oneCommit = new Object();
  private Layer open = new Layer();
  private Layer beingWritten = new Layer();

  /** The number of committed keys when the commit of {@link #beingWritten} began. */
  private long keysBefore;

  /** A key's new stamp, or null for a removal, and the change in the number of keys: 1, 0 or -1. */
  private record Change(@Nullable Stamp stamp, int gained) {
    Change then(Change later) {
      return new Change(later.stamp, gained + later.gained);
    }
  }

  /**
   * The changes for one commit. Keys are strings with one character for each byte, so they sort as
   * the store's keys do.
   */
  private static final class Layer {
    final Map<String, Change> changes = new HashMap<>();
    long growth;
    long bytes;

    void put(String key, Change change) {
      changes.merge(key, change, Change::then);
      growth += change.gained();
      bytes += key.length() + Transaction.OBJECT_BYTES;
    }
  }

  Pending(Storage storage) {
    this.storage = storage;
  }

  /** Null if the key is not there. */
  @Nullable Stamp find(byte[] key) throws IOException {
    Change change = lastChange(new String(key, ISO_8859_1));
    return change != null ? change.stamp() : findCommitted(key);
  }

  @Nullable Stamp findCommitted(byte[] key) throws IOException {
    if (storage.filter().isNew(key)) {
      return null;
    }
    try (Cursor cursor = new Cursor(storage)) {
      return cursor.find(key, 0, key.length);
    }
  }

  /** See {@link Changes#put}. */
  synchronized void put(byte[] key, @Nullable Stamp stamp, int gained) {
    open.put(new String(key, ISO_8859_1), new Change(stamp, gained));
  }

  /** The number of keys, with all changes. */
  synchronized long size() throws IOException {
    return open.growth
        + (beingWritten.changes.isEmpty()
            ? storage.keys().count()
            : keysBefore + beingWritten.growth);
  }

  /** About how much the next commit has to write. */
  synchronized long bytes() {
    return open.bytes;
  }

  /** Commits the changes so far. If that fails, they stay pending. */
  void commit() throws IOException {
    synchronized (oneCommit) {
      Transaction transaction = storage.begin();
      Map<String, Change> layer = beginWriting();
      boolean written = false;
      try {
        try (Changes changes = transaction.openRange()) {
          for (Map.Entry<String, Change> each :
              layer.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList()) {
            byte[] key = each.getKey().getBytes(ISO_8859_1);
            changes.put(key, 0, key.length, each.getValue().stamp(), each.getValue().gained());
          }
        }
        storage.commit(transaction);
        written = true;
      } finally {
        endWriting(written);
      }
    }
  }

  /** Commits, and warms the store up before any other commit begins. */
  void warmUp() throws IOException {
    synchronized (oneCommit) {
      commit();
      storage.warmUp();
    }
  }

  /** Waits for a commit that is under way, and drops the other changes. */
  void clear() {
    synchronized (oneCommit) {
      beginAgain();
    }
  }

  private synchronized void beginAgain() {
    open = new Layer();
  }

  private synchronized @Nullable Change lastChange(String key) {
    Change change = open.changes.get(key);
    return change != null ? change : beingWritten.changes.get(key);
  }

  private synchronized Map<String, Change> beginWriting() throws IOException {
    keysBefore = storage.keys().count();
    beingWritten = open;
    open = new Layer();
    return beingWritten.changes;
  }

  private synchronized void endWriting(boolean written) {
    if (!written) {
      open.changes.forEach(beingWritten::put);
      open = beingWritten;
    }
    beingWritten = new Layer();
  }
}
