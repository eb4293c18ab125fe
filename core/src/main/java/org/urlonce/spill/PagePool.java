package org.urlonce.spill;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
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

  /**
   * Pages are cut from a few large arrays. With many, the check of each one's length misses the
   * caches, which doubles the cost of a message.
   */
  private static final int SLAB_BITS = 26;

  /**
   * The processor reads ahead only within a page. With a quarter of this, counting is 5% slower.
   */
  private static final int LARGEST_PAGE = 32 << 10;

  private static final int FIRST_SLAB = 2 << 20;
  private static final int SPARE_SLABS = 1024;

  public final TempSpace space;
  final int pageBits;
  final int pageBytes;
  final Object hugeMessage = new Object();

  private final int threads;
  private final long capacity;
  private final Set<ShuffleWriter> writers = ConcurrentHashMap.newKeySet();
  private final byte[][] slabs;
  private final Lock growing = new ReentrantLock();
  private int slabCount;
  private volatile int pageCount;
  private int[] free = new int[16];
  private int freeCount;
  private volatile int used;

  /** A pool that takes its memory only as it needs it. */
  public PagePool(TempSpace space, Budget budget) {
    this.space = space;
    this.threads = budget.threads();
    this.pageBytes =
        Integer.highestOneBit(
            Budget.clamp(budget.bytes() / (8L * USUAL_ADDRESSES * threads), 64, LARGEST_PAGE));
    this.pageBits = Integer.numberOfTrailingZeros(pageBytes);

    this.capacity = Math.max(8, budget.bytes() >> pageBits);
    // Far more than are ever needed: an array that grew would cost each message a volatile read.
    this.slabs = new byte[(int) (budget.bytes() >> SLAB_BITS) + SPARE_SLABS][];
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
    if (used < capacity - capacity / 16) {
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
      growing.lock();
      try {
        growPool(0);
      } finally {
        growing.unlock();
      }
    }
    // One thread clears the next slab while the others still have pages.
    if (pageCount < capacity && pageCount - used < pageCount / 32 && growing.tryLock()) {
      try {
        growPool(pageCount / 32);
      } finally {
        growing.unlock();
      }
    }
    return page;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only read without the lock.
  synchronized void give(int page) {
    free[freeCount++] = page;
    used--;
  }

  byte[] slab(long place) {
    return slabs[(int) (place >>> SLAB_BITS)];
  }

  int offset(long place) {
    return (int) place & ((1 << SLAB_BITS) - 1);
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

  /** Adds a slab unless more than so many pages are free by now. */
  private void growPool(int enough) {
    if (pageCount - used <= enough) {
      long wanted =
          Math.min(Math.max(FIRST_SLAB >> pageBits, pageCount / 3), 1 << (SLAB_BITS - pageBits));
      int pages = (int) Math.min(wanted, Math.max(capacity - pageCount, capacity / 64 + 2));
      addSlab(Heap.bytes(pages << pageBits), pages);
    }
  }

  private synchronized void addSlab(byte[] slab, int pages) {
    int first = slabCount << (SLAB_BITS - pageBits);
    slabs[slabCount++] = slab;
    if (free.length < pageCount + pages) {
      free = Heap.grow(free, 2 * (pageCount + pages));
    }
    for (int page = first + pages - 1; page >= Math.max(1, first); page--) {
      free[freeCount++] = page;
    }
    pageCount = used + freeCount;
  }
}
