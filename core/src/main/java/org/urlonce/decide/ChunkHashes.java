package org.urlonce.decide;

import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.TableReader;
import org.urlonce.format.Records;
import org.urlonce.read.chunk.Chunk;

/** The keys of one thread's chunk and their hashes, in the order of their records. */
final class ChunkHashes implements TableReader.Keys {
  private final KeyHash hash;
  private long[] hashes = {};
  private int[] records = {};
  private int[] lengths = {};

  /**
   * Where each key starts in the text, or the complement of where it starts among the keys that
   * were built.
   */
  private int[] starts = {};

  private byte[] text = {};
  private byte[] built = {};
  private int count;

  ChunkHashes(KeyHash hash) {
    this.hash = hash;
  }

  void fill(Chunk chunk) {
    fillAndHoldKeys(chunk);
    releaseKeys();
  }

  /** In a first read, also makes the keys' bytes available, until {@link #releaseKeys}. */
  void fillAndHoldKeys(Chunk chunk) {
    if (hashes.length < chunk.count()) {
      hashes = Heap.longs(chunk.count() + chunk.count() / 8);
      records = Heap.ints(hashes.length);
      lengths = Heap.ints(hashes.length);
      starts = Heap.ints(hashes.length);
    }
    text = chunk.records().bytes().array();
    count = chunk.keysAreRecords() ? hashRecords(chunk.records()) : hashKeys(chunk);
  }

  private int hashRecords(Records all) {
    for (int record = 0; record < all.count(); record++) {
      records[record] = record;
      starts[record] = all.start(record);
      lengths[record] = all.end(record) - all.start(record);
      hashes[record] = hash.of(text, all.start(record), all.end(record));
    }
    return all.count();
  }

  @SuppressWarnings("ReferenceEquality")
  private int hashKeys(Chunk chunk) {
    Slice key = new Slice();
    int keys = 0;
    for (int record = 0; record < chunk.count(); record++) {
      if (chunk.key(record, key)) {
        hashes[keys] = hash.of(key);
        lengths[keys] = key.length();
        starts[keys] = key.array == text ? key.from : ~key.from;
        if (key.array != text) {
          built = key.array;
        }
        records[keys++] = record;
      }
    }
    return keys;
  }

  /** How many of the records have a key. */
  int count() {
    return count;
  }

  /** Lets go of the chunk's bytes, which may be huge. */
  void releaseKeys() {
    text = new byte[0];
    built = text;
  }

  @Override
  public byte[] array(int index) {
    return starts[index] < 0 ? built : text;
  }

  @Override
  public int start(int index) {
    return starts[index] ^ starts[index] >> (Integer.SIZE - 1);
  }

  @Override
  public int length(int index) {
    return lengths[index];
  }

  @Override
  public long[] hashes() {
    return hashes;
  }

  long hash(int index) {
    return hashes[index];
  }

  int record(int index) {
    return records[index];
  }
}
