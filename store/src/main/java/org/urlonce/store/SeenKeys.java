package org.urlonce.store;

import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/** Sums up a set of stored keys, in any order, closely enough to tell it from any other. */
final class SeenKeys {
  /** Receipts hold such sums, so this never changes within a version. */
  private static final KeyHash HASH = KeyHash.quick(0x452821E638D01377L, 0xBE5466CF34E90C6CL);

  private final long until;
  private final Slice key = new Slice();
  private long count;
  private long hashes;
  private long latest;

  /** For the keys that were first seen at this time or before. */
  SeenKeys(long until) {
    this.until = until;
  }

  /** The time of the latest key in the set that a text stands for. */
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
