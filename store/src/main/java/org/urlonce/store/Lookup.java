package org.urlonce.store;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;

/**
 * Looks up keys that come in rising order. Where they are dense among the store's keys, it walks
 * through the store beside them, as a merge does. Where they are sparse, it probes for each.
 */
final class Lookup implements AutoCloseable {
  /** A probe costs about as much as this many steps of a walk. */
  private static final int STEPS_PER_PROBE = 5;

  private static final int MOST_SAVED_STEPS = 64;

  /** After a walk has fallen behind, so many keys are probed before the next try. */
  private static final int PROBES = 1024;

  private final Keys keys;
  private @Nullable RocksIterator walk;
  private byte[] current = {};
  private int stepsLeft;
  private int probesLeft = PROBES;

  Lookup(Keys keys) {
    this.keys = keys;
  }

  boolean contains(byte[] key, int from, int to) throws IOException {
    if (keys.count() == 0) {
      return false;
    }
    byte[] stored = Keys.stored(key, from, to);
    if (probesLeft > 0) {
      probesLeft--;
      return keys.contains(stored);
    }
    if (walk == null) {
      walk = keys.iterator();
      walk.seek(stored);
      current = read(walk);
      stepsLeft = MOST_SAVED_STEPS;
    }
    stepsLeft = Math.min(MOST_SAVED_STEPS, stepsLeft + STEPS_PER_PROBE);
    int order;
    for (; (order = Arrays.compareUnsigned(current, stored)) < 0; current = read(walk)) {
      if (stepsLeft-- == 0) {
        close();
        probesLeft = PROBES;
        return keys.contains(stored);
      }
      walk.next();
    }
    return order == 0;
  }

  @Override
  public void close() {
    if (walk != null) {
      walk.close();
      walk = null;
    }
  }

  /** The counters come after every key, so a walk never runs off the end of a sound store. */
  private byte[] read(RocksIterator iterator) throws IOException {
    if (iterator.isValid()) {
      return iterator.key();
    }
    keys.check(iterator);
    return Keys.COUNTERS;
  }
}
