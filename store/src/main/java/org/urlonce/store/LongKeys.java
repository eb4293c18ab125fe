package org.urlonce.store;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Collects the garbage that very long keys leave. RocksDB hands each key over in a new array, and
 * the command's JVM makes a large one among the old objects, where it would stay until the heap is
 * full.
 */
final class LongKeys {
  /** The launcher's size from which an array is old at once, less its header. */
  private static final int LONG = 32_000;

  /** A key is copied up to four times. */
  private static final long BYTES_PER_COLLECTION = 4 << 20;

  private static final AtomicLong UNCOLLECTED = new AtomicLong();

  private LongKeys() {}

  /** Notes a new array for a key, and returns it. */
  static byte[] note(byte[] key) {
    if (key.length >= LONG && UNCOLLECTED.addAndGet(key.length) >= BYTES_PER_COLLECTION) {
      UNCOLLECTED.set(0);
      System.gc();
    }
    return key;
  }
}
