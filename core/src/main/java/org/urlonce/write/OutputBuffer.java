package org.urlonce.write;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.read.source.Source;

/** Some lines of output, in one thread's memory. */
final class OutputBuffer {
  final Bytes text = new Bytes();

  /** The input that the lines came from, or null if they are sorted. */
  @Nullable Source source;

  /** The shard of the record that is being added. */
  int shard;

  private final boolean keepsEnds;
  private int[] ends = new int[16];
  private int[] shards = new int[16];
  private int count;

  /**
   * The buffers that are written with this buffer. Once written, they are kept in {@link #spare}
   * for reuse.
   */
  private final List<Bytes> adopted = new ArrayList<>();

  private final Deque<Bytes> spare = new ArrayDeque<>();

  OutputBuffer(boolean keepsEnds) {
    this.keepsEnds = keepsEnds;
  }

  void endRecord() {
    if (keepsEnds) {
      if (count == ends.length) {
        ends = Heap.grow(ends, 2 * count);
        shards = Heap.grow(shards, 2 * count);
      }
      shards[count] = shard;
      ends[count++] = text.length();
    }
  }

  /** How many ends of records it keeps. */
  int count() {
    return count;
  }

  /** Points a slice at a record, and returns its shard. */
  int record(int index, Slice into) {
    into.set(text.array(), index == 0 ? 0 : ends[index - 1], ends[index]);
    return shards[index];
  }

  /** Holds a full buffer until it is written, and gives an empty one in its place. */
  Bytes exchange(Bytes full) {
    adopted.add(full);
    return spare.isEmpty() ? new Bytes() : spare.pop().clear();
  }

  /** The memory that it holds. */
  long bytes() {
    return text.length() + 16L * count;
  }

  /** The last end of a record that is at most {@code limit}, or 0. */
  int endBefore(long limit) {
    int found = Arrays.binarySearch(ends, 0, count, (int) Math.min(limit, text.length()));
    int index = found >= 0 ? found : -found - 2;
    return index < 0 ? 0 : ends[index];
  }

  void clear(int capacity) {
    text.clearAndShrink(capacity);
    count = 0;
    for (Bytes written : adopted) {
      if ((spare.size() + 1L) * written.array().length <= capacity / 2) {
        spare.push(written);
      }
    }
    adopted.clear();
  }
}
