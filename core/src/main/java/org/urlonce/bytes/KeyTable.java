package org.urlonce.bytes;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * An exact set of keys, each with some words of value, in flat arrays. One thread at a time may use
 * it. Meanwhile any number of others may look up the keys that it has {@link #publish}ed, each
 * through a {@link TableReader}.
 *
 * <pre>
 * slot  = 30 bits of the hash, 11 of page number, 23 of offset in fours; 0 if it is free
 * entry = the values, the key's length, the key, up to three bytes of padding
 * </pre>
 *
 * An entry never moves, so its slot serves as its name. The table has a current entry: the last
 * that was found, added or selected.
 */
public final class KeyTable {
  static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);

  private static final int ALIGNMENT = 4;
  private static final int OFFSET_BITS = 23;
  private static final int ADDRESS_BITS = 34;
  private static final int PAGES = 1 << (ADDRESS_BITS - OFFSET_BITS);
  private static final int FIRST_SLOTS = 16;
  private static final int MOST_SLOTS = 1 << (Long.SIZE - ADDRESS_BITS);

  /**
   * The slots double when they are three quarters full. Just after that, they take 21.3 bytes for
   * each entry.
   */
  private static final int SLOT_BYTES_PER_ENTRY = 22;

  /** What a key takes beside its own bytes and its values. */
  public static final int BYTES_PER_KEY = SLOT_BYTES_PER_ENTRY + 3;

  /**
   * An entry larger than the page size divided by this gets a page of its own, so little of a page
   * is ever wasted.
   */
  private static final int LARGE_ENTRY_SHARE = 8;

  /** The most hashes to prefetch at once. */
  public static final int GROUP = 128;

  /**
   * A lookup seldom probes more than this many slots past its first, so their cache lines are
   * prefetched.
   */
  private static final int LIKELY_PROBES = 4;

  private final long[] candidates = new long[GROUP];
  final int valueBytes;
  private final int pageBytes;
  private final Deque<byte[]> sparePages = new ArrayDeque<>();

  final byte[][] pages = new byte[PAGES][];
  private final int[] pageEnds = new int[PAGES];

  long[] slots = new long[FIRST_SLOTS];

  /** Page 0 is never used, so that no slot in use is 0. */
  private int lastPage;

  /** The arrays that {@link #growAhead} has asked for. */
  private @Nullable Once<long[]> nextSlots;

  private @Nullable Once<byte[]> nextPage;

  /** Readers may look at the entries below this address. */
  volatile long published;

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
    this.pageBytes =
        (int) Math.max(64, Math.min(budget / 16, ALIGNMENT << OFFSET_BITS)) & -ALIGNMENT;
  }

  /** The memory in use, with room for the slots to grow. */
  public long bytes() {
    return bytes;
  }

  /**
   * Whether the table can take so many more keys within some memory, not counting the new keys' own
   * bytes. While the slots grow, the old ones take memory too.
   */
  public boolean hasRoomFor(long keys, long memory) {
    long needed = slots.length;
    while (size + keys > needed / 4 * 3) {
      needed *= 2;
    }
    long slotBytes = Long.BYTES * (needed == slots.length ? needed : needed + needed / 2);
    return bytes - (long) SLOT_BYTES_PER_ENTRY * size + slotBytes <= memory
        && needed <= MOST_SLOTS
        && lastPage < PAGES / 4 * 3;
  }

  /**
   * Returns work that makes the large array which the table will soon need, if there is one. Any
   * thread may do that work at any time, so the others need not wait for it. It saves 5% on 5 GB of
   * mostly repeats.
   */
  public Runnable growAhead() {
    int slotCount = slots.length;
    if (nextSlots == null && size > slotCount / 64 * 47) {
      nextSlots = new Once<>(() -> Heap.longs(2 * slotCount));
      return nextSlots::get;
    } else if (nextPage == null && pageEnds[openPage] > pageBytes / 8 * 7) {
      nextPage = new Once<>(() -> Heap.bytes(pageBytes));
      return nextPage::get;
    }
    return () -> {};
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Loads what looking up a group of hashes will read, so that the cache misses overlap. */
  public void prefetch(long[] hashes, int from, int to) {
    long[] slots = this.slots;
    long sum = touchSlots(slots, hashes, from, to);
    // Branches would keep the loads from overlapping, so the entries are found first.
    int count = 0;
    for (int i = from; i < to; i++) {
      candidates[count] = slots[seek(slots, hashes[i], (int) hashes[i])];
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

  /** Loads the values of a group of entries, so that the cache misses overlap. */
  public void prefetchValues(long[] entries, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      byte[] page = page(entries[i]);
      sum += page[offset(entries[i])] + page[offset(entries[i]) + valueBytes];
    }
    touched = sum;
  }

  /** Looks a key up by its bytes. */
  public boolean find(long hash, Slice key) {
    int index = seek(slots, hash, (int) hash);
    for (; slots[index] != 0; index = seek(slots, hash, index + 1)) {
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
    for (int index = seek(slots, hash, (int) hash);
        slots[index] != 0;
        index = seek(slots, hash, index + 1)) {
      if (holds(slots[index], key)) {
        return valueBytes == 0 ? 0 : Words.getLong(page(slots[index]), offset(slots[index]));
      }
    }
    return -1;
  }

  /**
   * Adds the key that {@link #find} has just missed. Its values are 0, unless the table has been
   * cleared.
   */
  public void add(long hash, Slice key) {
    int number = pageWithRoom(aligned(valueBytes + Words.varLength(key.length()) + key.length()));
    int start = pageEnds[number];
    int at = Words.setVarLong(pages[number], start + valueBytes, key.length());
    System.arraycopy(key.array, key.from, pages[number], at, key.length());
    pageEnds[number] = aligned(at + key.length());

    entry = hash << ADDRESS_BITS | address(number, start);
    SLOTS.setOpaque(slots, freeSlot, entry);
    bytes += SLOT_BYTES_PER_ENTRY;
    if (++size > slots.length / 4 * 3) {
      growSlots();
    }
  }

  /**
   * Shows the readers the keys that were added so far, except some huge ones. This is not done for
   * each key, since it waits for the key to reach the memory.
   */
  public void publish() {
    published = ((long) openPage << OFFSET_BITS) + pageEnds[openPage] / ALIGNMENT;
  }

  /** The name of the current entry, which is never 0. */
  public long entry() {
    return entry;
  }

  /** Makes an entry the current one. */
  public void select(long name) {
    entry = name;
  }

  /** Points a slice at the current entry's key. */
  public Slice key(Slice into) {
    return into.set(page(entry), offset(entry) + valueBytes, page(entry).length).takeSized(into);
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

  /** Receives a key, and where its values start in the key's array. */
  public interface Visitor {
    void visit(Slice key, int valuesAt) throws IOException;
  }

  public void forEach(Visitor visitor) throws IOException {
    for (int page = 0; page < pages(); page++) {
      forEachIn(page, visitor);
    }
  }

  public int pages() {
    return lastPage;
  }

  /** Visits the keys of one page, counted from 0. Several threads may do so at once. */
  public void forEachIn(int page, Visitor visitor) throws IOException {
    Slice rest = new Slice();
    Slice key = new Slice();
    for (int at = 0, end = pageEnds[page + 1]; at < end; at = aligned(rest.from)) {
      visitor.visit(rest.set(pages[page + 1], at + valueBytes, end).takeSized(key), at);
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

  static long touchSlots(long[] slots, long[] hashes, int from, int to) {
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += slots[(int) hashes[i] & mask] + slots[((int) hashes[i] + LIKELY_PROBES) & mask];
    }
    return sum;
  }

  /** The first slot from an index on that is free or has this hash. */
  static int seek(long[] slots, long hash, int from) {
    long tag = hash << ADDRESS_BITS;
    int index = from & (slots.length - 1);
    while (slots[index] != 0 && (slots[index] ^ tag) >>> ADDRESS_BITS != 0) {
      index = (index + 1) & (slots.length - 1);
    }
    return index;
  }

  private boolean holds(long slot, Slice key) {
    return isAt(page(slot), offset(slot) + valueBytes, key.array, key.from, key.length());
  }

  /** Whether a key and its length are at this place in a page. */
  static boolean isAt(byte[] page, int at, byte[] key, int from, int length) {
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      if (page[at++] != (byte) (rest | 0x80)) {
        return false;
      }
    }
    return page[at++] == rest && Words.same(page, at, key, from, length);
  }

  private int pageWithRoom(int length) {
    if (length > pageBytes / LARGE_ENTRY_SHARE) {
      sparePages.clear();
      return addPage(Heap.bytes(length));
    } else if (openPage == 0 || pageEnds[openPage] + length > pages[openPage].length) {
      // Large pages are quicker to reach, but a table of a few keys should not have to clear one.
      int size = Heap.stepTo(pageBytes, (int) Math.min(pageBytes, bytes + length));
      byte[] spare = nextPage != null ? nextPage.get() : sparePages.poll();
      nextPage = null;
      openPage = addPage(spare == null || spare.length < length ? Heap.bytes(size) : spare);
    }
    return openPage;
  }

  private int addPage(byte[] page) {
    if (++lastPage == PAGES) {
      throw new IllegalStateException("the table is far past its budget");
    }
    pages[lastPage] = page;
    pageEnds[lastPage] = 0;
    bytes += page.length;
    return lastPage;
  }

  private void growSlots() {
    long[] grown = nextSlots != null ? nextSlots.get() : Heap.longs(2 * slots.length);
    nextSlots = null;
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
    // A reader that sees the new slots must see them filled.
    VarHandle.releaseFence();
    slots = grown;
  }

  private byte[] page(long slot) {
    return pages[pageNumber(slot)];
  }

  /** Whether a slot is in use, by an entry below an address: 1 or 0. */
  static int isBelow(long slot, long address) {
    long own = slot & ((1L << ADDRESS_BITS) - 1);
    return (int) ((-own & (own - address)) >>> (Long.SIZE - 1));
  }

  static int pageNumber(long slot) {
    return (int) (slot >>> OFFSET_BITS) & (PAGES - 1);
  }

  static int offset(long slot) {
    return ((int) slot & ((1 << OFFSET_BITS) - 1)) * ALIGNMENT;
  }

  private static long address(int page, int offset) {
    return (long) page << OFFSET_BITS | offset / ALIGNMENT;
  }

  private static int aligned(int bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }
}
