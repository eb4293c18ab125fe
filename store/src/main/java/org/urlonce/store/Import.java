package org.urlonce.store;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.urlonce.bytes.Heap;

/** Sorts keys that come in any order, with the earliest time of each, in a scratch database. */
final class Import {
  private static final int BATCH_BYTES = 3 << 20;

  private final Notes sorted;
  private final TreeMap<byte[], Stamp> batch = new TreeMap<>(Arrays::compareUnsigned);
  private long bytes;

  Import(Notes sorted) {
    this.sorted = sorted;
  }

  void add(byte[] key, Stamp stamp) throws IOException {
    batch.merge(key, stamp, (one, other) -> other.time() < one.time() ? other : one);
    bytes += key.length + Transaction.OBJECT_BYTES;
    if (bytes > BATCH_BYTES) {
      endBatch();
    }
  }

  /** Returns the database, with all keys. */
  Database finish() throws IOException {
    endBatch();
    return sorted;
  }

  private void endBatch() throws IOException {
    Transaction transaction = sorted.begin();
    try (Cursor own = new Cursor(sorted);
        Changes changes = transaction.openRange()) {
      for (Map.Entry<byte[], Stamp> entry : batch.entrySet()) {
        changes.merge(entry.getKey(), entry.getValue(), own);
      }
    }
    sorted.commit(transaction);
    batch.clear();
    bytes = 0;
    Heap.makeRoom(0);
  }
}
