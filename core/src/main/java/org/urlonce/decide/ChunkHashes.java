package org.urlonce.decide;

import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Records;
import org.urlonce.read.chunk.Chunk;

/** The hashes of the keys of one thread's chunk, in the order of their records. */
final class ChunkHashes {
  private final KeyHash hash;
  private long[] hashes = {};
  private int[] records = {};
  private int[] lengths = {};
  private int count;

  ChunkHashes(KeyHash hash) {
    this.hash = hash;
  }

  void fill(Chunk chunk) {
    if (hashes.length < chunk.count()) {
      hashes = Heap.longs(chunk.count() + chunk.count() / 8);
      records = Heap.ints(hashes.length);
      lengths = Heap.ints(hashes.length);
    }
    count = chunk.keysAreRecords() ? hashRecords(chunk.records()) : hashKeys(chunk);
  }

  private int hashRecords(Records all) {
    byte[] bytes = all.bytes().array();
    for (int record = 0; record < all.count(); record++) {
      records[record] = record;
      lengths[record] = all.end(record) - all.start(record);
      hashes[record] = hash.of(bytes, all.start(record), all.end(record));
    }
    return all.count();
  }

  private int hashKeys(Chunk chunk) {
    Slice key = new Slice();
    int keys = 0;
    for (int record = 0; record < chunk.count(); record++) {
      if (chunk.key(record, key)) {
        hashes[keys] = hash.of(key);
        lengths[keys] = key.length();
        records[keys++] = record;
      }
    }
    return keys;
  }

  /** How many of the records have a key. */
  int count() {
    return count;
  }

  int[] lengths() {
    return lengths;
  }

  long[] hashes() {
    return hashes;
  }

  long hash(int index) {
    return hashes[index];
  }

  int record(int index) {
    return records[index];
  }
}
