package org.urlonce.group;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;

/** Sums up tallies in memory, for as many distinct keys as fit. */
public final class TallyTable {
  private final KeyTable table;
  private final KeyHash hash;
  private final Aggregate aggregate;
  private final long capacity;

  public TallyTable(long capacity, KeyHash hash, Aggregate.Shape shape) {
    this(capacity, capacity, hash, shape);
  }

  /**
   * A table whose pages are sized for {@code expected} bytes, although it may grow to {@code
   * capacity}.
   */
  public TallyTable(long capacity, long expected, KeyHash hash, Aggregate.Shape shape) {
    this.aggregate = Aggregate.of(shape);
    this.table = new KeyTable(aggregate.words(), expected);
    this.hash = hash;

    this.capacity = capacity;
  }

  /**
   * Adds occurrences of a key, or returns false if it is new and there is no room. A key that was
   * refused once is refused until {@link #drain}, so no key's tally is ever split.
   */
  public boolean add(Slice key, Tally tally) {
    return add(hash(key), key, tally);
  }

  long hash(Slice key) {
    return hash.of(key);
  }

  /** See {@link KeyTable#prefetch}. */
  void prefetch(long[] hashes, int count) {
    table.prefetch(hashes, 0, count);
  }

  boolean add(long hashed, Slice key, Tally tally) {
    if (table.find(hashed, key)) {
      aggregate.merge(tally, table.values(), table.valuesAt());
    } else if (table.isEmpty() || table.bytes() + key.length() <= capacity) {
      table.add(hashed, key);
      aggregate.write(tally, table.values(), table.valuesAt());
    } else {
      return false;
    }
    return true;
  }

  /** A key's tally, valid until the next call, or null if the key is not here. */
  public @Nullable Tally get(Slice key) {
    return table.find(hash.of(key), key) ? load() : null;
  }

  public long bytes() {
    return table.bytes();
  }

  /** Gives all keys to a sink, and empties the table. */
  public void drain(KeySink sink) throws IOException {
    Slice noPayload = new Slice();
    table.forEach(
        (key, valuesAt) -> sink.accept(key, aggregate.read(key.array, valuesAt), noPayload));
    table.clear();
  }

  private Tally load() {
    return aggregate.read(table.values(), table.valuesAt());
  }
}
