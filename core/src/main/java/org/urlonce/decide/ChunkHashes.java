package org.urlonce.decide;

import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Chunk;

/** The hashes of the keys of one thread's chunk, in the order of their records. */
final class ChunkHashes {
  private final KeyHash hash;
  private long[] hashes = {};
  private int[] records = {};
  private int count;

  ChunkHashes(KeyHash hash) {
    this.hash = hash;
  }

  void fill(Chunk chunk) {
    if (hashes.length < chunk.count()) {
      hashes = Heap.longs(chunk.count() + chunk.count() / 8);
      records = Heap.ints(hashes.length);
    }
    Slice key = new Slice();
    int keys = 0;
    for (int record = 0; record < chunk.count(); record++) {
      if (chunk.key(record, key)) {
        hashes[keys] = hash.of(key.array, key.from, key.to);
        records[keys++] = record;
      }
    }
    count = keys;
  }

  /** How many of the records have a key. */
  int count() {
    return count;
  }

  long hash(int index) {
    return hashes[index];
  }

  int record(int index) {
    return records[index];
  }
}
