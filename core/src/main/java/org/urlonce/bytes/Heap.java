package org.urlonce.bytes;

import java.io.Closeable;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Allocates the large arrays, and keeps a whole process within its memory.
 *
 * <p>The budgets bound what is live, but garbage is resident too, and the JVM leaves it until its
 * heap is full. So under a {@link Limit} we collect before the heap in use would pass the limit.
 * With a few large arrays and hardly any objects, a collection takes milliseconds.
 */
public final class Heap {
  public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /**
   * With the launcher's flags, an array of this many bytes or more is allocated straight in the old
   * generation. The 24 bytes allow for the array's header.
   */
  private static final int LARGE = (32 << 10) - 24;

  private static final int GROWTH = 16;
  private static final ThreadLocal<@Nullable Limit> LIMIT = new InheritableThreadLocal<>();

  private Heap() {}

  /**
   * The heap limit of one run. Until it is closed, it applies to the thread that made it and to the
   * threads which that thread starts.
   */
  public static final class Limit implements Closeable {
    /**
     * The heap must grow by more than this after one collection before the next is worthwhile. It
     * is more than the young generation holds.
     */
    private static final long SLACK = 4 << 20;

    private static final int MOST_TRIES = 1000;

    private final AtomicLong promised = new AtomicLong();
    private volatile long bytes = Long.MAX_VALUE;
    private long usedAfterCollection;

    public Limit() {
      LIMIT.set(this);
    }

    /** Sets the most heap to have in use, live or not. */
    public void set(long bytes) {
      this.bytes = bytes;
    }

    @Override
    public void close() {
      LIMIT.remove();
    }

    private void makeRoom(long more) {
      if (bytes < Long.MAX_VALUE && used() + more > bytes) {
        collect(more);
      }
    }

    private synchronized void collect(long more) {
      if (used() + more > Math.max(bytes, usedAfterCollection + SLACK)) {
        // Java 17 skips a collection while a codec's native code holds an array. The witness is
        // large enough to be allocated in the old generation, so it is freed only if the collection
        // took place.
        WeakReference<byte[]> witness = new WeakReference<>(new byte[8 * LARGE]);
        System.gc();
        for (int tries = 0; tries < MOST_TRIES && !witness.refersTo(null); tries++) {
          LockSupport.parkNanos(1_000_000);
          System.gc();
        }
        usedAfterCollection = used();
      }
    }

    private static long used() {
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
  }

  public static byte[] bytes(int length) {
    return allocate(length, () -> new byte[length]);
  }

  public static int[] ints(int length) {
    return allocate(4L * length, () -> new int[length]);
  }

  public static int[] grow(int[] array, int length) {
    return allocate(4L * length, () -> Arrays.copyOf(array, length));
  }

  public static long[] longs(int length) {
    return allocate(8L * length, () -> new long[length]);
  }

  /**
   * The next size of a buffer that now needs {@code needed} bytes. The buffer grows to its full
   * size in a few large steps, so that small jobs stay small and the old array is small compared
   * with the new one.
   */
  public static int stepTo(int full, int needed) {
    int size = full;
    while (size / GROWTH >= Math.max(needed, 1024)) {
      size /= GROWTH;
    }
    return size;
  }

  /** Collects garbage if need be, before a library allocates about this much. */
  public static void makeRoom(long bytes) {
    Limit limit = LIMIT.get();
    if (limit != null) {
      limit.makeRoom(limit.promised.get() + bytes);
    }
  }

  /** Collects garbage if need be, after a library has made an array. */
  public static void note(byte[] array) {
    if (array.length >= LARGE) {
      makeRoom(0);
    }
  }

  /**
   * Allocates an array within the limit. Several threads may be allocating at once, so each also
   * counts the arrays that the others are still making.
   */
  private static <T> T allocate(long bytes, Supplier<T> array) {
    Limit limit = bytes < LARGE ? null : LIMIT.get();
    if (limit == null) {
      return array.get();
    }
    try {
      limit.makeRoom(limit.promised.addAndGet(bytes));
      return array.get();
    } finally {
      limit.promised.addAndGet(-bytes);
    }
  }
}
