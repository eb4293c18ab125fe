package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;
import org.urlonce.UrlOnceException;

/**
 * Looks up keys, which must come in rising order. From time to time it steps through the store for
 * a few lookups, to measure how many stored keys lie between two wanted ones. That decides which
 * {@link Gait} it uses for the next round of lookups.
 *
 * <p>A reader takes no lock and keeps few files open, so a writer may remove a file that the reader
 * needs. The cursor then reopens the store, and goes on in its current state.
 */
final class Cursor implements Closeable {
  private static final int ROUND = 1024;
  private static final int ROUND_OF_STEPS = 32;

  /** A seek costs about as much as this many steps. */
  private static final int STEPS_PER_SEEK = 3;

  /**
   * With more stored keys than this between two wanted ones, probes are cheaper than seeks, which
   * unpack a block even for a new key.
   */
  private static final int MOST_STEPS_PER_KEY = 32;

  /** A read that fails this often at one key has met damage, however busy the writer is. */
  private static final int MOST_FAILURES = 50;

  private final Database database;
  private Keys keys;
  private boolean changed;
  private @Nullable RocksIterator walk;
  private byte[] current = {};
  private int stepsLeft;
  private Gait gait = Gait.PROBE;
  private int keysLeft = ROUND;

  /** How the cursor gets to the next wanted key. */
  private enum Gait {
    /** Steps over each stored key in between, as a merge does. */
    STEP,
    /** Seeks straight to the key, and reuses the open block if the key is in it. */
    SEEK,
    /** Makes a separate lookup, which for a new key usually reads only Bloom filters. */
    PROBE
  }

  /** Receives one key after another. */
  interface Visitor {
    void visit(byte[] key, Stamp stamp) throws IOException;
  }

  Cursor(Database database) throws IOException {
    this.database = database;
    this.keys = database.retain();
  }

  /** Null if the key is not there. */
  @Nullable Stamp find(byte[] key, int from, int to) throws IOException {
    for (int failures = 1; keys.count() > 0; failures++) {
      try {
        return find(Keys.stored(key, from, to));
      } catch (UrlOnceException e) {
        recover(e, failures);
      }
    }
    return null;
  }

  /**
   * Visits all keys and returns their number. Fails if that differs from the stored count, unless a
   * writer changed the store meanwhile.
   */
  long forEach(Visitor visitor, Path store) throws IOException {
    long count = 0;
    for (byte[] key; keys.commits() > 0 && (key = Keys.bare(step())) != null; count++) {
      if (Thread.currentThread().isInterrupted()) {
        throw Waiting.cancelled();
      }
      visitor.visit(key, stamp());
    }
    if (!changed && count != keys.count()) {
      throw Storage.damaged(
          store, "it has " + count + " keys where it should have " + keys.count());
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    endWalk();
    keys.close();
  }

  private @Nullable Stamp find(byte[] stored) throws IOException {
    if (keysLeft-- == 0) {
      int steps = ROUND_OF_STEPS * MOST_STEPS_PER_KEY - stepsLeft;
      begin(gait == Gait.STEP && steps > ROUND_OF_STEPS * STEPS_PER_SEEK ? Gait.SEEK : Gait.STEP);
    }
    if (gait == Gait.PROBE) {
      return keys.find(stored);
    } else if (walk == null || (gait == Gait.SEEK && Arrays.compareUnsigned(current, stored) < 0)) {
      seek(stored);
    }
    int order;
    while ((order = Arrays.compareUnsigned(current, stored)) < 0) {
      if (stepsLeft-- == 0) {
        endWalk();
        begin(Gait.PROBE);
        return keys.find(stored);
      }
      advance();
    }
    return order == 0 ? stamp() : null;
  }

  private void begin(Gait next) {
    gait = next;
    keysLeft = next == Gait.STEP ? ROUND_OF_STEPS : ROUND;
    stepsLeft = ROUND_OF_STEPS * MOST_STEPS_PER_KEY;
  }

  /** Moves to the first stored key after the current one. */
  private byte[] step() throws IOException {
    for (int failures = 1; ; failures++) {
      try {
        if (walk == null) {
          seek(Arrays.copyOf(current, current.length + 1));
        } else {
          advance();
        }
        return current;
      } catch (UrlOnceException e) {
        recover(e, failures);
      }
    }
  }

  private void seek(byte[] first) throws IOException {
    walk = walk != null ? walk : keys.iterator();
    walk.seek(first);
    current = keys.keyAt(walk);
  }

  private void advance() throws IOException {
    requireNonNull(walk).next();
    current = keys.keyAt(walk);
  }

  private Stamp stamp() {
    return new Stamp(requireNonNull(walk).value());
  }

  private void endWalk() {
    if (walk != null) {
      walk.close();
      walk = null;
    }
  }

  private void recover(UrlOnceException failure, int failures) throws IOException {
    if (failures == MOST_FAILURES) {
      throw failure;
    }
    endWalk();
    Keys failed = keys;
    keys = database.retainAfter(failed, failure);
    failed.close();
    changed = true;
  }
}
