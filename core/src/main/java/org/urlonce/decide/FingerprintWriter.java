package org.urlonce.decide;

import java.io.IOException;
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

  private final ShuffleWriter writer;

  /** For each partition, its last marker. */
  private final long[] markers;

  FingerprintWriter(Shuffle shuffle, int partitions) {
    this.writer = shuffle.writer();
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

  void post(int partition, long hash, long position) throws IOException {
    if (markers[partition] != (position | LOW)) {
      markers[partition] = position | LOW;
      writer.post(partition, position | LOW);
    }
    writer.post(partition, fingerprint(hash) | (position & LOW));
  }

  void finish() {
    writer.finish();
  }
}
