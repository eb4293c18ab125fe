package org.urlonce.parquet;

import java.io.EOFException;
import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** The distinct values of a column chunk, which its pages name by their index. */
final class Dictionary {
  final Plain plain;
  private final byte[] page;
  private final int[] starts;
  private final Slice rest = new Slice();

  Dictionary(Plain plain, byte[] page, int size) throws EOFException {
    this.plain = plain;
    this.page = page;
    this.starts = Heap.ints(size);
    Slice left = Slice.of(page);
    for (int index = 0; index < size; index++) {
      starts[index] = left.from;
      plain.take(left, rest);
    }
  }

  /** The memory of a dictionary with {@code size} values, in a page of {@code pageBytes}. */
  static long bytes(int size, int pageBytes) {
    return pageBytes + (long) Integer.BYTES * Math.max(0, size);
  }

  long bytes() {
    return bytes(size(), page.length);
  }

  int size() {
    return starts.length;
  }

  boolean hasSameValues(Dictionary other) {
    return Arrays.equals(page, other.page);
  }

  void find(int index, Slice value) throws EOFException {
    if (index < 0 || index >= size()) {
      throw new EOFException("a value is not in its dictionary");
    }
    plain.take(rest.set(page, starts[index], page.length), value);
  }
}
