package org.urlonce.group;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;

/** Sums up tallies in memory, for as many distinct keys as fit. */
public final class TallyTable {
  private final KeyTable table;
  private final KeyHash hash;
  private final Keep keep;
  private final long capacity;
  private final Tally sum = new Tally();

  public TallyTable(long capacity, KeyHash hash, Keep keep) {
    this(capacity, capacity, hash, keep);
  }

  /** A table that is laid out for fewer bytes than it would take. */
  public TallyTable(long capacity, long expected, KeyHash hash, Keep keep) {
    this.table = new KeyTable(keep.looksAtRecords() ? 5 : 3, expected);
    this.hash = hash;
    this.keep = keep;
    this.capacity = capacity;
  }

  /**
   * Adds occurrences of a key, or returns false if it is new and there is no room. A key that was
   * refused once is refused until {@link #drain}, so no key's tally is ever split.
   */
  public boolean add(Slice key, Tally tally) {
    long hashed = hash.of(key);
    if (table.find(hashed, key)) {
      load().absorb(tally, keep);
      store(sum);
    } else if (table.isEmpty() || table.bytes() + key.length() <= capacity) {
      table.add(hashed, key);
      store(tally);
    } else {
      return false;
    }
    return true;
  }

  /** A key's tally, until the next call, or null if the key is not here. */
  public @Nullable Tally get(Slice key) {
    return table.find(hash.of(key), key) ? load() : null;
  }

  public long bytes() {
    return table.bytes();
  }

  /** Gives all keys to a sink, and empties the table. */
  public void drain(KeySink sink) throws IOException {
    Slice noPayload = new Slice();
    table.forEach(key -> sink.accept(key, load(), noPayload));
    table.clear();
  }

  private Tally load() {
    sum.set(table.value(0), table.value(1), table.value(2));
    return keep.looksAtRecords() ? sum.rank(table.value(3), table.value(4)) : sum;
  }

  private void store(Tally tally) {
    table.setValue(0, tally.position);
    table.setValue(1, tally.count);
    table.setValue(2, tally.marks);
    if (keep.looksAtRecords()) {
      table.setValue(3, tally.rankHigh);
      table.setValue(4, tally.rankLow);
    }
  }
}
