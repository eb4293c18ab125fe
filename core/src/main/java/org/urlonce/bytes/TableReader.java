package org.urlonce.bytes;

import java.lang.invoke.VarHandle;

/**
 * One thread's way to look keys up in a {@link KeyTable} with no lock, while another thread adds
 * keys. What it finds is surely there. What it misses may be there too: the key may not be
 * published yet, or lie behind another key with the same hash.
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

  /** Keys that lie in a few arrays. */
  public interface Keys {
    long[] hashes();

    byte[] array(int index);

    int start(int index);

    int length(int index);
  }

  /**
   * Sets the entry of each key with an index from {@code from} up to {@code to}, or 0 for a miss.
   * The loads that miss the cache have short loops of their own, so that the processor waits for
   * many at once.
   */
  public void find(Keys keys, int from, int to, long[] entries) {
    long published = table.published;
    long[] shared = table.slots;
    VarHandle.acquireFence();
    long[] hashes = keys.hashes();
    touched = KeyTable.touchSlots(shared, hashes, from, to);
    int count = 0;
    for (int i = from; i < to; i++) {
      long slot =
          (long)
              KeyTable.SLOTS.getOpaque(shared, KeyTable.seek(shared, hashes[i], (int) hashes[i]));
      int isThere = KeyTable.isBelow(slot, published);
      entries[i] = slot & -isThere;
      indexes[count] = i;
      count += isThere;
    }
    for (int i = 0; i < count; i++) {
      numbers[i] = KeyTable.pageNumber(entries[indexes[i]]);
      starts[i] = KeyTable.offset(entries[indexes[i]]);
      ends[i] =
          Math.min(
              sharedPages[numbers[i]].length - 1, starts[i] + keyOffset + keys.length(indexes[i]));
    }
    touchEntries(count);
    for (int i = 0; i < count; i++) {
      int index = indexes[i];
      if (!KeyTable.isAt(
          sharedPages[numbers[i]],
          starts[i] + keyOffset,
          keys.array(index),
          keys.start(index),
          keys.length(index))) {
        entries[index] = 0;
      }
    }
  }

  /** The array that holds the values of an entry that was found. */
  public byte[] values(long entry) {
    return sharedPages[KeyTable.pageNumber(entry)];
  }

  public int valuesAt(long entry) {
    return KeyTable.offset(entry);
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
