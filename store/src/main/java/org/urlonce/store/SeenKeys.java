package org.urlonce.store;

import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/**
 * A digest of a set of stored keys: their number, the sum of their hashes and their latest time. It
 * tells one set from another, in whatever order the keys are added.
 */
final class SeenKeys {
  /** Receipts hold these digests, so the hash must not change within a version. */
  private static final KeyHash HASH = KeyHash.quick(0x452821E638D01377L, 0xBE5466CF34E90C6CL);

  private final long until;
  private final Slice key = new Slice();
  private long count;
  private long hashes;
  private long latest;

  /** A digest that ignores keys first seen after {@code until}. */
  SeenKeys(long until) {
    this.until = until;
  }

  /** The time of the latest key, read from a digest's {@link #text}. */
  static long latestOf(String text) {
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
  }

  void add(byte[] bytes, int from, int to, long time) {
    if (time <= until) {
      count++;
      hashes += HASH.of(key.set(bytes, from, to));
      latest = Math.max(latest, time);
    }
  }

  synchronized void addAll(SeenKeys other) {
    count += other.count;
    hashes += other.hashes;
    latest = Math.max(latest, other.latest);
  }

  synchronized String text() {
    return count + " " + hashes + " " + latest;
  }
}
