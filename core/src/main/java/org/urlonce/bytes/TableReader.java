package org.urlonce.bytes;

import java.lang.invoke.VarHandle;
import java.util.function.IntFunction;

/**
 * One thread's way to look keys up in a {@link KeyTable} with no lock, while another thread adds
 * keys. What it finds is surely there. What it misses may be there too: the key may be new, or lie
 * behind another key with the same hash.
 */
public final class TableReader {
  private final KeyTable table;

  // The adding thread writes to the table's fields all the time, so these are read only once.
  private final byte[][] sharedPages;
  private final int keyOffset;

  // Of each key that seems to be there: its index, and the page and bounds of its entry.
  private final int[] indexes = new int[KeyTable.GROUP];
  private final int[] numbers = new int[KeyTable.GROUP];
  private final int[] starts = new int[KeyTable.GROUP];
  private final int[] ends = new int[KeyTable.GROUP];

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private long touched;

  public TableReader(KeyTable table) {
    this.table = table;
    this.sharedPages = table.pages;
    this.keyOffset = table.valueBytes;
  }

  /**
   * Sets the entry of each key with an index from {@code from} up to {@code to}, or 0 for a miss.
   * The loads that miss the cache have short loops of their own, so that the processor waits for
   * many at once.
   */
  public void find(
      long[] hashes, int[] lengths, IntFunction<Slice> keys, int from, int to, long[] entries) {
    long[] shared = table.slots;
    VarHandle.acquireFence();
    touched = KeyTable.touchSlots(shared, hashes, from, to);
    int count = 0;
    for (int i = from; i < to; i++) {
      entries[i] =
          (long)
              KeyTable.SLOTS.getOpaque(shared, KeyTable.seek(shared, hashes[i], (int) hashes[i]));
      indexes[count] = i;
      count += entries[i] == 0 ? 0 : 1;
    }
    VarHandle.acquireFence();
    for (int i = 0; i < count; i++) {
      numbers[i] = KeyTable.pageNumber(entries[indexes[i]]);
      starts[i] = KeyTable.offset(entries[indexes[i]]);
      ends[i] =
          Math.min(sharedPages[numbers[i]].length - 1, starts[i] + keyOffset + lengths[indexes[i]]);
    }
    touchEntries(count);
    for (int i = 0; i < count; i++) {
      if (!KeyTable.isAt(sharedPages[numbers[i]], starts[i] + keyOffset, keys.apply(indexes[i]))) {
        entries[indexes[i]] = 0;
      }
    }
  }

  private void touchEntries(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] page = sharedPages[numbers[i]];
      sum += page[starts[i]] + page[(starts[i] + ends[i]) >>> 1] + page[ends[i]];
    }
    touched = sum;
  }
}
