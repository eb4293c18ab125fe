package org.urlonce.sort;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;

/**
 * Gathers keys in memory, to be written as one run. They are dealt into {@link Buckets} as they
 * come, so that each is then sorted within the caches.
 *
 * <pre>
 * entry = length of the key (4 bytes), key, tally, length of the payload, payload
 * </pre>
 */
final class RunBuffer {
  /** Entries whose cache misses overlap. */
  private static final int GROUP = 64;

  /** What the sort needs for a key, and its bucket's number in an array that grows. */
  private static final int BYTES_PER_KEY = StringSort.BYTES_PER_KEY + 2;

  private final Sorting sorting;
  private final int mostKeys;
  private final StringSort sort;
  private final Buckets buckets;
  private final BucketPages entries;
  private final Bytes tail = new Bytes();
  private final Bytes bucketNumbers = new Bytes();
  private int[] offsets = {};
  private int count;

  /** The most keys in this run. The first is short, since it has no bounds for its buckets. */
  private int runKeys;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private int touched;

  RunBuffer(Sorting sorting, int capacity) {
    this.sorting = sorting;
    this.sort = new StringSort(sorting.descending());
    // Split so that entries of a typical URL fill both parts at once.
    this.mostKeys = Math.max(2, capacity / 100);
    int mostBytes = capacity - mostKeys * BYTES_PER_KEY;
    this.buckets = new Buckets(mostBytes, sorting.descending());
    this.entries = new BucketPages(buckets.count(), mostBytes);
    this.runKeys = Math.max(2, mostKeys / buckets.count() * 4);
  }

  int bytes() {
    return entries.used();
  }

  /** Adds a key, or returns false if there is no room for it. */
  boolean add(Slice key, Tally tally, Slice payload) {
    tally.writeTo(tail.clear()).addVarLong(payload.length());
    int bucket = buckets.of(key);
    long size = (long) Integer.BYTES + key.length() + tail.length() + payload.length();
    int start = count == runKeys ? -1 : entries.reserve(bucket, size);
    if (start < 0) {
      return false;
    }
    if (count == offsets.length) {
      offsets = Heap.grow(offsets, Heap.stepTo(mostKeys, count + 1));
    }
    offsets[count++] = start;
    bucketNumbers.add(bucket);
    byte[] array = entries.array();
    int keyEnd = start + Integer.BYTES + key.length();
    Words.setInt(array, start, key.length());
    System.arraycopy(key.array, key.from, array, start + Integer.BYTES, key.length());
    System.arraycopy(tail.array(), 0, array, keyEnd, tail.length());
    System.arraycopy(payload.array, payload.from, array, keyEnd + tail.length(), payload.length());
    return true;
  }

  /** Sorts the keys, writes each distinct one, and empties the buffer. */
  void drain(RunWriter run) throws IOException {
    sort.start(entries.array(), offsets, bucketNumbers.array(), count, buckets::depth);
    sort.sortUpTo(1);
    Entry group = new Entry();
    Entry next = new Entry();
    int shared = 0;
    read(0, group);
    for (int rank = 1; rank < count; rank++) {
      if (rank % GROUP == 1) {
        run.passShare((double) rank / count);
        sort.sortUpTo(rank + GROUP);
        prefetch(rank, Math.min(count, rank + GROUP));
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
    Entry bound = new Entry();
    buckets.setBounds(bucket -> read((int) ((long) count * bucket / buckets.count()), bound).key);
    runKeys = mostKeys;
    bucketNumbers.clear();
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

  private Entry read(int rank, Entry entry) {
    byte[] array = entries.array();
    int keyStart = offsets[rank] + Integer.BYTES;
    entry.key.set(array, keyStart, keyStart + Words.getInt(array, keyStart - Integer.BYTES));
    entry.tally.takeFrom(entry.payload.set(array, entry.key.to, array.length));
    entry.payload.takeSized(entry.payload);
    return entry;
  }

  private static final class Entry {
    final Slice key = new Slice();
    final Tally tally = new Tally();
    final Slice payload = new Slice();
  }
}
