package org.urlonce.bytes;

import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Allocates the large arrays, and keeps a whole process within its memory.
 *
 * <p>The budgets bound what is live, but garbage is resident too, and the JVM leaves it until its
 * heap is full. So under a limit we collect before the heap in use would pass it. With a few large
 * arrays and hardly any objects, a collection takes milliseconds. The limit is static because a
 * process has one heap.
 */
public final class Heap {
  public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** Growth that is not worth a second collection. It is more than the young generation holds. */
  private static final long SLACK = 4 << 20;

  private static final int LARGE = 32 << 10;
  private static final int GROWTH = 16;

  private static volatile long limit = Long.MAX_VALUE;
  private static long usedAfterCollection;

  private Heap() {}

  /** Sets the most heap to have in use, live or not. */
  public static void limitTo(long bytes) {
    limit = bytes;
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
   * The next size of a buffer that needs so much now. It grows to its full size in a few large
   * steps, so that small jobs stay small and a step's old array is little beside the new one.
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
    if (limit == Long.MAX_VALUE) {
      return;
    }
    synchronized (Heap.class) {
      long wanted = used() + bytes;
      if (wanted > limit && wanted > usedAfterCollection + SLACK) {
        System.gc();
        usedAfterCollection = used();
      }
    }
  }

  private static <T> T allocate(long bytes, Supplier<T> array) {
    if (bytes < LARGE) {
      return array.get();
    }
    synchronized (Heap.class) {
      makeRoom(bytes);
      return array.get();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
