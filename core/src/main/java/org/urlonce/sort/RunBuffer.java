package org.urlonce.sort;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;

/**
 * Gathers keys in memory, to be written as one run.
 *
 * <pre>
 * entry = length of the key (4 bytes), key, tally, length of the payload, payload
 * </pre>
 */
final class RunBuffer {
  /** Entries whose cache misses overlap. */
  private static final int BATCH = 64;

  private final Sorting sorting;
  private final int mostBytes;
  private final int mostKeys;
  private final StringSort sort;
  private final Bytes entries = new Bytes();
  private final Bytes tail = new Bytes();
  private int[] offsets = {};
  private int count;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private int touched;

  RunBuffer(Sorting sorting, int capacity) {
    this.sorting = sorting;
    this.sort = new StringSort(sorting.descending());
    // Split so that entries of a typical URL fill both parts at once.
    this.mostKeys = Math.max(2, capacity / 100);
    this.mostBytes = capacity - mostKeys * StringSort.BYTES_PER_KEY;
  }

  int bytes() {
    return entries.length();
  }

  /** Adds a key, or returns false if there is no room for it. */
  boolean add(Slice key, Tally tally, Slice payload) {
    tally.writeTo(tail.clear()).addVarLong(payload.length());
    int start = entries.length();
    long end =
        (long) start + Integer.BYTES + key.length() + tail.length() + payload.length() + Long.BYTES;
    if (end > mostBytes || count == mostKeys) {
      return false;
    }
    if (end > entries.array().length) {
      entries.resize(Heap.stepTo(mostBytes, (int) end));
    }
    if (count == offsets.length) {
      offsets = Heap.grow(offsets, Heap.stepTo(mostKeys, count + 1));
    }
    offsets[count++] = start;
    Words.setInt(entries.array(), start, key.length());
    entries.setLength(start + Integer.BYTES);
    entries.add(key).add(tail).add(payload);
    return true;
  }

  /** Sorts the keys, writes each distinct one, and empties the buffer. */
  void drain(RunWriter run) throws IOException {
    sort.start(entries.array(), offsets, count);
    sort.sortUpTo(1);
    Entry group = new Entry();
    Entry next = new Entry();
    int shared = 0;
    read(0, group);
    for (int rank = 1; rank < count; rank++) {
      if (rank % BATCH == 1) {
        sort.sortUpTo(rank + BATCH);
        prefetch(rank, Math.min(count, rank + BATCH));
      }
      read(rank, next);
      int shorter = Math.min(group.key.length(), next.key.length());
      int same =
          Words.shared(group.key.array, group.key.from, next.key.array, next.key.from, shorter);
      if (same < group.key.length() || same < next.key.length()) {
        run.add(shared, group.key, group.tally, group.payload);
        shared = same;
        Entry written = group;
        group = next;
        next = written;
      } else if (group.tally.absorb(next.tally, sorting.keep())) {
        group.payload.set(next.payload);
      }
    }
    run.add(shared, group.key, group.tally, group.payload);
    entries.clear();
    count = 0;
  }

  private void prefetch(int from, int to) {
    byte[] array = entries.array();
    int sum = 0;
    for (int rank = from; rank < to; rank++) {
      int offset = offsets[rank];
      sum += array[offset] + array[Math.min(offset + 64, array.length - 1)];
    }
    touched = sum;
  }

  private void read(int rank, Entry entry) {
    byte[] array = entries.array();
    int keyStart = offsets[rank] + Integer.BYTES;
    entry.key.set(array, keyStart, keyStart + Words.getInt(array, keyStart - Integer.BYTES));
    entry.tally.takeFrom(entry.payload.set(array, entry.key.to, array.length));
    entry.payload.takeSized(entry.payload);
  }

  private static final class Entry {
    final Slice key = new Slice();
    final Tally tally = new Tally();
    final Slice payload = new Slice();
  }
}
