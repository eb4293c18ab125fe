package org.urlonce.parquet;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;

/**
 * Buffers that one column chunk is done with, for the next. They spare a copy of 1 GB 20 of its 27
 * full collections. They are held weakly, so they count as garbage and need no share of the memory.
 */
final class SpareBuffers {
  /** A smaller buffer is quickly made and freed. */
  private static final int LEAST_BYTES = 32 << 10;

  private static final int MOST_KEPT = 256;

  private static final Deque<WeakReference<Bytes>> SPARE = new ArrayDeque<>();

  private SpareBuffers() {}

  /** The most that {@link #fit} gives for some length. */
  static long capacityFor(long length) {
    return length * 17 / 16;
  }

  /**
   * An empty buffer that holds some length, and perhaps later pages that are a little longer. It is
   * the given one if that is large enough.
   */
  static Bytes fit(Bytes old, int length) {
    if (old.array().length >= length) {
      return old.clear();
    }
    Bytes found = length < LEAST_BYTES ? null : take(length);
    if (found == null) {
      old.clear().resize((int) Math.min(Heap.LONGEST_ARRAY, (length + capacityFor(length)) / 2));
      return old;
    }
    give(old);
    return found.clear();
  }

  /** Takes a buffer that its owner will not use again, and returns a small one in its place. */
  static synchronized Bytes give(Bytes buffer) {
    if (buffer.array().length >= LEAST_BYTES) {
      SPARE.push(new WeakReference<>(buffer));
    }
    if (SPARE.size() > MOST_KEPT) {
      SPARE.removeLast();
    }
    return new Bytes();
  }

  private static synchronized @Nullable Bytes take(int length) {
    for (Iterator<WeakReference<Bytes>> all = SPARE.iterator(); all.hasNext(); ) {
      Bytes buffer = all.next().get();
      if (buffer != null
          && buffer.array().length >= length
          && buffer.array().length <= capacityFor(length)) {
        all.remove();
        return buffer;
      }
    }
    return null;
  }
}
