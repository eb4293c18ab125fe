package org.urlonce.write;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.read.Source;

/** Some lines of output, in one thread's memory. */
final class Batch {
  final Bytes text = new Bytes();

  /** The input that they came from, or null if they are sorted. */
  @Nullable Source source;

  private final boolean notesEnds;
  private int[] ends = new int[16];
  private int count;

  Batch(boolean notesEnds) {
    this.notesEnds = notesEnds;
  }

  void endRecord() {
    if (notesEnds) {
      if (count == ends.length) {
        ends = Heap.grow(ends, 2 * count);
      }
      ends[count++] = text.length();
    }
  }

  /** The memory that it holds. */
  long bytes() {
    return text.length() + 8L * count;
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
  }
}
