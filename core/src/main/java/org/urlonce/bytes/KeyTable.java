package org.urlonce.bytes;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.commons.io.function.IOConsumer;

/**
 * An exact set of keys, each with some words of value, in flat arrays. For one thread at a time.
 *
 * <pre>
 * slot  = 28 bits of the hash, 11 of page number, 25 of offset; 0 if it is free
 * entry = the values, the key's length, the key
 * </pre>
 *
 * The table has a current entry: the last that was found, added or visited.
 */
public final class KeyTable {
  /** A table of at most this many bytes cannot run out of page numbers. */
  public static final long MOST_BYTES = 4L << 30;

  private static final int OFFSET_BITS = 25;
  private static final int ADDRESS_BITS = 36;
  private static final int FIRST_SLOTS = 16;

  /**
   * The slots double when they are three quarters full. Just after that, they take 21.3 bytes for
   * each entry.
   */
  private static final int SLOT_BYTES_PER_ENTRY = 22;

  /** What a key takes beside its own bytes and its values. */
  public static final int BYTES_PER_KEY = SLOT_BYTES_PER_ENTRY + 1;

  /**
   * An entry larger than the page size divided by this gets a page of its own, so little of a page
   * is ever wasted.
   */
  private static final int LARGE_ENTRY_SHARE = 8;

  /** The most hashes to prefetch at once. */
  public static final int BATCH = 64;

  /**
   * A lookup seldom probes more than this many slots past its first, so their cache lines are
   * prefetched.
   */
  private static final int LIKELY_PROBES = 2;

  private final long[] candidates = new long[BATCH];
  private final int valueBytes;
  private final int pageBytes;
  private final Deque<byte[]> sparePages = new ArrayDeque<>();

  private long[] slots = new long[FIRST_SLOTS];
  private byte[][] pages = new byte[8][];
  private int[] pageEnds = new int[8];

  /** Page 0 is never used, so that no slot in use is 0. */
  private int lastPage;

  private int openPage;
  private int size;
  private long bytes;
  private int freeSlot;
  private long entry;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private long touched;

  /**
   * An empty table with {@code values} words for each key. The budget sets the size of its pages.
   */
  public KeyTable(int values, long budget) {
    this.valueBytes = values * Long.BYTES;
    this.pageBytes = (int) Math.max(64, Math.min(budget / 16, 1 << OFFSET_BITS));
  }

  /** The memory in use, with room for the slots to grow. */
  public long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Loads what looking up a batch of hashes will read, so that the cache misses overlap. */
  public void prefetch(long[] hashes, int from, int to) {
    long[] slots = this.slots;
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += slots[(int) hashes[i] & mask] + slots[((int) hashes[i] + LIKELY_PROBES) & mask];
    }
    // Branches would keep the loads from overlapping, so the entries are found first.
    int count = 0;
    for (int i = from; i < to; i++) {
      candidates[count] = slots[seek(hashes[i], (int) hashes[i] & mask)];
      count += candidates[count] != 0 ? 1 : 0;
    }
    for (int i = 0; i < count; i++) {
      byte[] page = page(candidates[i]);
      int at = offset(candidates[i]);
      int last = page.length - 1;
      sum += page[at] + page[Math.min(at + 64, last)] + page[Math.min(at + 88, last)];
    }
    touched = sum;
  }

  /** Looks a key up by its bytes. */
  public boolean find(long hash, Slice key) {
    int mask = slots.length - 1;
    int index = seek(hash, (int) hash & mask);
    for (; slots[index] != 0; index = seek(hash, (index + 1) & mask)) {
      if (holds(slots[index], key)) {
        entry = slots[index];
        return true;
      }
    }
    freeSlot = index;
    return false;
  }

  /**
   * A key's first value, 0 if keys have none, or -1 if it is not here. This changes nothing, so
   * many threads may ask a table that is complete.
   */
  public long peek(long hash, Slice key) {
    int mask = slots.length - 1;
    for (int index = seek(hash, (int) hash & mask);
        slots[index] != 0;
        index = seek(hash, (index + 1) & mask)) {
      if (holds(slots[index], key)) {
        return valueBytes == 0 ? 0 : Words.getLong(page(slots[index]), offset(slots[index]));
      }
    }
    return -1;
  }

  /** Adds the key that {@link #find} has just missed. Its values must then be set. */
  public void add(long hash, Slice key) {
    int number = pageWithRoom(valueBytes + Words.varLength(key.length()) + key.length());
    int start = pageEnds[number];
    int at = Words.setVarLong(pages[number], start + valueBytes, key.length());
    System.arraycopy(key.array, key.from, pages[number], at, key.length());
    pageEnds[number] = at + key.length();
    entry = hash << ADDRESS_BITS | (long) number << OFFSET_BITS | start;
    slots[freeSlot] = entry;
    bytes += SLOT_BYTES_PER_ENTRY;
    if (++size > slots.length / 4 * 3) {
      growSlots();
    }
  }

  /** The array that holds the current entry's values. */
  public byte[] values() {
    return page(entry);
  }

  /** Where the current entry's values start in {@link #values}. */
  public int valuesAt() {
    return offset(entry);
  }

  public long value(int index) {
    return Words.getLong(page(entry), offset(entry) + index * Long.BYTES);
  }

  public void setValue(int index, long value) {
    Words.setLong(page(entry), offset(entry) + index * Long.BYTES, value);
  }

  public void forEach(IOConsumer<Slice> visitor) throws IOException {
    Slice rest = new Slice();
    Slice key = new Slice();
    for (int number = 1; number <= lastPage; number++) {
      for (rest.set(pages[number], 0, pageEnds[number]); !rest.isEmpty(); ) {
        entry = (long) number << OFFSET_BITS | rest.from;
        rest.from += valueBytes;
        visitor.accept(rest.takeSized(key));
      }
    }
  }

  /** Empties the table, and keeps its memory for about as many keys again. */
  public void clear() {
    for (; lastPage > 0; lastPage--) {
      if (pages[lastPage].length <= pageBytes) {
        sparePages.push(pages[lastPage]);
      }
      pages[lastPage] = new byte[0];
    }
    if (size < slots.length / 16) {
      slots = Heap.longs(Math.max(FIRST_SLOTS, slots.length / 4));
    } else {
      Arrays.fill(slots, 0);
    }
    openPage = 0;
    size = 0;
    bytes = 0;
  }

  /** The first slot from here on that is free or has this hash. */
  private int seek(long hash, int index) {
    long[] slots = this.slots;
    long tag = hash << ADDRESS_BITS;
    while (slots[index] != 0 && (slots[index] ^ tag) >>> ADDRESS_BITS != 0) {
      index = (index + 1) & (slots.length - 1);
    }
    return index;
  }

  private boolean holds(long slot, Slice key) {
    byte[] page = page(slot);
    int at = offset(slot) + valueBytes;
    int length = key.length();
    for (; length >= 0x80; length >>>= 7) {
      if (page[at++] != (byte) (length | 0x80)) {
        return false;
      }
    }
    return page[at++] == length && Words.same(page, at, key.array, key.from, key.length());
  }

  private int pageWithRoom(int length) {
    if (length > pageBytes / LARGE_ENTRY_SHARE) {
      sparePages.clear();
      return addPage(Heap.bytes(length));
    } else if (openPage == 0 || pageEnds[openPage] + length > pages[openPage].length) {
      // Large pages are quicker to reach, but a table of a few keys should not have to clear one.
      int size = Heap.stepTo(pageBytes, (int) Math.min(pageBytes, bytes + length));
      byte[] spare = sparePages.poll();
      openPage = addPage(spare == null || spare.length < length ? Heap.bytes(size) : spare);
    }
    return openPage;
  }

  private int addPage(byte[] page) {
    if (++lastPage == 1 << (ADDRESS_BITS - OFFSET_BITS)) {
      throw new IllegalStateException("the table is far past its budget");
    } else if (lastPage == pages.length) {
      pages = Arrays.copyOf(pages, 2 * lastPage);
      pageEnds = Arrays.copyOf(pageEnds, 2 * lastPage);
    }
    pages[lastPage] = page;
    pageEnds[lastPage] = 0;
    bytes += page.length;
    return lastPage;
  }

  private void growSlots() {
    long[] grown = Heap.longs(2 * slots.length);
    int mask = grown.length - 1;
    for (long slot : slots) {
      if (slot != 0) {
        int index = (int) (slot >>> ADDRESS_BITS) & mask;
        while (grown[index] != 0) {
          index = (index + 1) & mask;
        }
        grown[index] = slot;
      }
    }
    slots = grown;
  }

  private byte[] page(long slot) {
    return pages[(int) (slot >>> OFFSET_BITS) & ((1 << (ADDRESS_BITS - OFFSET_BITS)) - 1)];
  }

  private static int offset(long slot) {
    return (int) slot & ((1 << OFFSET_BITS) - 1);
  }
}
