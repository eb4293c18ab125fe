package org.urlonce.parquet;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;

/**
 * Buffers that one column chunk is done with, for the next. They are held weakly, so they count as
 * garbage and need no share of the memory. Without them, collections add a tenth to a copy's time.
 */
final class SpareBuffers {
  /** A smaller buffer is quickly made and freed. */
  private static final int LEAST_BYTES = 32 << 10;

  private static final int MOST_KEPT = 256;

  private final Deque<WeakReference<Bytes>> spare = new ArrayDeque<>();

  /** The most that {@link #fit} gives for some length. */
  static long capacityFor(long length) {
    return length * 17 / 16;
  }

  /**
   * An empty buffer that holds some length, and perhaps later pages that are a little longer. It is
   * the given one if that is large enough.
   */
  Bytes fit(Bytes old, int length) {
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
  synchronized Bytes give(Bytes buffer) {
    if (buffer.array().length >= LEAST_BYTES) {
      spare.push(new WeakReference<>(buffer));
    }
    if (spare.size() > MOST_KEPT) {
      spare.removeLast();
    }
    return new Bytes();
  }

  private synchronized @Nullable Bytes take(int length) {
    for (Iterator<WeakReference<Bytes>> all = spare.iterator(); all.hasNext(); ) {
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
