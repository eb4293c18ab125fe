package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * Looks up keys, which must come in rising order. From time to time it steps through the store for
 * a few lookups, to measure how many stored keys lie between two wanted ones. That decides which
 * {@link Gait} it uses for the next round of lookups.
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

  private final EntryReader entries;
  private int stepsLeft;
  private Gait gait = Gait.PROBE;
  private int keysLeft = ROUND;

  /** How the cursor gets to the next wanted key. */
  private enum Gait {
    /** Steps over each stored key in between, as a merge does. */
    STEP,
    /** Seeks straight to the key, and reuses the open block if the key is in it. */
    SEEK,
    /** Makes a separate lookup, which passes over most sorted runs by their Bloom filters. */
    PROBE
  }

  Cursor(Database database) throws IOException {
    entries = new EntryReader(database);
  }

  /** A cursor for a few keys that may lie close together. It measures that at once. */
  static Cursor measuring(Database database) throws IOException {
    Cursor cursor = new Cursor(database);
    cursor.keysLeft = 0;
    return cursor;
  }

  /** Null if the key is not there. */
  @Nullable Stamp find(Slice key) throws IOException {
    if (entries.isEmpty()) {
      return null;
    } else if (!Entry.isLong(key)) {
      return find(Entry.nameOf(key));
    }
    byte[] value = entries.get(Entry.longNameOf(key));
    return value != null && Entry.keyInValue(value).sameBytes(key)
        ? Entry.stampInValue(value)
        : probe(Entry.nameOf(key));
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }

  private @Nullable Stamp find(byte[] name) throws IOException {
    if (keysLeft-- == 0) {
      int steps = ROUND_OF_STEPS * MOST_STEPS_PER_KEY - stepsLeft;
      boolean wasProbing = gait == Gait.PROBE;
      begin(gait == Gait.STEP && steps > ROUND_OF_STEPS * STEPS_PER_SEEK ? Gait.SEEK : Gait.STEP);
      if (wasProbing) {
        entries.seek(name);
      }
    }
    if (gait == Gait.PROBE) {
      return probe(name);
    } else if (!entries.isPlaced() || (gait == Gait.SEEK && order(name) < 0)) {
      entries.seek(name);
    }
    int order;
    while ((order = order(name)) < 0) {
      if (stepsLeft-- == 0) {
        begin(Gait.PROBE);
        return probe(name);
      }
      entries.next();
    }
    return order == 0 ? new Stamp(entries.value()) : null;
  }

  private int order(byte[] name) {
    return Arrays.compareUnsigned(entries.name(), name);
  }

  private @Nullable Stamp probe(byte[] name) throws IOException {
    byte[] value = entries.get(name);
    return value == null ? null : new Stamp(value);
  }

  private void begin(Gait next) {
    gait = next;
    keysLeft = next == Gait.STEP ? ROUND_OF_STEPS : ROUND;
    stepsLeft = ROUND_OF_STEPS * MOST_STEPS_PER_KEY;
  }
}
