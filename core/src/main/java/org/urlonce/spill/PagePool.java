package org.urlonce.spill;

import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.work.Budget;

/**
 * The memory of a method's shuffles, in small pages. Only messages that are on their way take room,
 * since the pages that one step has read serve the next.
 *
 * <pre>
 * page = number of the next page in its chain (4 bytes), where its messages end (4), messages
 * </pre>
 *
 * A place in the pool is a page's number, shifted, plus an offset. Page 0 is never used.
 */
public final class PagePool {
  static final int PAGE_HEADER = 8;

  /** About how many addresses a writer has. Their open pages should be a small part of the pool. */
  private static final int USUAL_ADDRESSES = 1024;

  private static final int LARGEST_SLAB = 8 << 20;

  final TempSpace space;
  final int pageBits;
  final int pageBytes;

  private final int slabBits;
  private final int threads;
  private final long capacity;
  private final Set<ShuffleWriter> writers = ConcurrentHashMap.newKeySet();
  private volatile byte[][] slabs = new byte[16][];
  private int slabCount;
  private int[] free = new int[16];
  private int freeCount;
  private volatile int used;

  /** A pool that takes its memory only as it needs it. */
  public PagePool(TempSpace space, Budget budget) {
    this.space = space;
    this.threads = budget.threads();
    this.pageBytes =
        Integer.highestOneBit(
            Budget.clamp(budget.bytes() / (8L * USUAL_ADDRESSES * threads), 64, 4096));
    this.pageBits = Integer.numberOfTrailingZeros(pageBytes);
    int slabBytes = Budget.clamp(budget.bytes() / (32L * threads), 4 * pageBytes, LARGEST_SLAB);
    this.slabBits = Integer.numberOfTrailingZeros(Integer.highestOneBit(slabBytes));
    this.capacity = Math.max(8, budget.bytes() >> pageBits);
  }

  /** How many addresses each thread can have a page open for, with most of the pool left. */
  public int mostAddresses() {
    return Budget.clamp(capacity / (4L * threads), 2, Integer.MAX_VALUE);
  }

  /** A writer with fewer pages is not made to spill, which would be all overhead. */
  int leastSpill() {
    return Budget.clamp(capacity / (16L * threads), 2, Integer.MAX_VALUE);
  }

  void register(ShuffleWriter writer) {
    writers.add(writer);
  }

  void unregister(ShuffleWriter writer) {
    writers.remove(writer);
  }

  /**
   * If the pool is nearly full, spills the largest writer that no other thread is posting to. The
   * rest of the pool is for threads that have nothing worth spilling.
   */
  void makeRoom(ShuffleWriter asking) throws IOException {
    if (used < capacity - capacity / 8) {
      return;
    }
    ShuffleWriter largest = asking;
    for (ShuffleWriter writer : writers) {
      largest = writer.pages() > largest.pages() && writer.isIdle() ? writer : largest;
    }
    if (largest.pages() >= leastSpill()) {
      largest.spillHalf();
    }
  }

  int take() {
    int page;
    while ((page = poll()) < 0) {
      // Clearing a slab takes too long to do under the lock.
      addSlab(Heap.bytes(1 << slabBits));
    }
    return page;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only read without the lock.
  synchronized void give(int page) {
    free[freeCount++] = page;
    used--;
  }

  byte[] slab(long place) {
    return slabs[(int) (place >>> slabBits)];
  }

  int offset(long place) {
    return (int) place & ((1 << slabBits) - 1);
  }

  long start(int page) {
    return (long) page << pageBits;
  }

  int next(int page) {
    return Words.getInt(slab(start(page)), offset(start(page)));
  }

  /** Whether the last message in a page goes on in the next. */
  boolean continues(int page) {
    return Words.getInt(slab(start(page)), offset(start(page)) + Integer.BYTES) < 0;
  }

  /** Ends the page whose next free place is this, and chains another page to it, or 0 for none. */
  void seal(long place, int next, boolean continues) {
    long start = (place - 1) >>> pageBits << pageBits;
    int end = (int) (place - start);
    Words.setInt(slab(start), offset(start), next);
    Words.setInt(slab(start), offset(start) + Integer.BYTES, continues ? -end : end);
  }

  /** Points the slice at the messages of a sealed page. */
  Slice messages(int page, Slice into) {
    byte[] slab = slab(start(page));
    int at = offset(start(page));
    return into.set(slab, at + PAGE_HEADER, at + Math.abs(Words.getInt(slab, at + Integer.BYTES)));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only read without the lock.
  private synchronized int poll() {
    if (freeCount == 0) {
      return -1;
    }
    used++;
    return free[--freeCount];
  }

  private synchronized void addSlab(byte[] slab) {
    byte[][] all = slabCount < slabs.length ? slabs : Arrays.copyOf(slabs, 2 * slabCount);
    all[slabCount++] = slab;
    slabs = all;
    int end = slabCount << (slabBits - pageBits);
    if (free.length < end) {
      free = Heap.grow(free, 2 * end);
    }
    for (int page = end - 1; page >= Math.max(1, end - (1 << (slabBits - pageBits))); page--) {
      free[freeCount++] = page;
    }
  }
}
