package org.urlonce.decide;

import java.io.IOException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Words;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;

/**
 * Posts a word for each key to a partition, for one thread.
 *
 * <pre>
 * entry  = fingerprint (the top 40 bits of the hash), the low 24 bits of the position
 * marker = the other bits of the positions that follow, 24 ones
 * </pre>
 *
 * No record's index is all ones, so the two cannot be confused. The partition stands for further
 * bits of the hash.
 */
final class FingerprintWriter {
  static final int LOW_BITS = 24;
  static final long LOW = (1L << LOW_BITS) - 1;

  /**
   * A word for each of a thousand pages would miss the caches every time. So a few words for each
   * partition are gathered close together first.
   */
  private static final int MOST_GATHERED_BYTES = 256;

  private final ShuffleWriter writer;
  private final int gatheredBytes;
  private final byte[] gathered;
  private final int[] ends;

  /** For each partition, its last marker. */
  private final long[] markers;

  FingerprintWriter(Shuffle shuffle, int partitions) {
    this.writer = shuffle.writer();
    // Whole blocks then fill a page.
    this.gatheredBytes =
        (shuffle.pageRoom() / (shuffle.pageRoom() / MOST_GATHERED_BYTES + 1)) & -Long.BYTES;
    this.gathered = Heap.bytes(partitions * gatheredBytes);
    this.ends = new int[partitions];
    this.markers = new long[partitions];
  }

  static boolean isMarker(long word) {
    return (word & LOW) == LOW;
  }

  /** The position of an entry that follows this marker. */
  static long position(long marker, long entry) {
    return (marker & ~LOW) | (entry & LOW);
  }

  static long fingerprint(long hashOrEntry) {
    return hashOrEntry & ~LOW;
  }

  /**
   * Posts the keys of a chunk whose first record is at this position, by the low bits of their
   * hashes.
   */
  void postAll(ChunkHashes hashes, long firstPosition) throws IOException {
    int mask = ends.length - 1;
    for (int i = 0; i < hashes.count(); i++) {
      post((int) hashes.hash(i) & mask, hashes.hash(i), firstPosition + hashes.record(i));
    }
  }

  void post(int partition, long hash, long position) throws IOException {
    if (markers[partition] != (position | LOW)) {
      markers[partition] = position | LOW;
      add(partition, position | LOW);
    }
    add(partition, fingerprint(hash) | (position & LOW));
  }

  void finish() throws IOException {
    for (int partition = 0; partition < ends.length; partition++) {
      if (ends[partition] > 0) {
        flush(partition);
      }
    }
    writer.finish();
  }

  private void add(int partition, long word) throws IOException {
    int end = ends[partition];
    ends[partition] = end + Long.BYTES;
    Words.setLong(gathered, partition * gatheredBytes + end, word);
    if (end + Long.BYTES == gatheredBytes) {
      flush(partition);
    }
  }

  private void flush(int partition) throws IOException {
    writer.post(partition, gathered, partition * gatheredBytes, ends[partition]);
    ends[partition] = 0;
  }
}
