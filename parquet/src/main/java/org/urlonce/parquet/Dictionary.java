package org.urlonce.parquet;

import java.io.EOFException;
import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** The distinct values of a column chunk, which its pages name by their index. */
final class Dictionary {
  final Plain plain;
  final byte[] page;

  /** Where each value's encoding starts, and where the last one ends. */
  private final int[] bounds;

  Dictionary(Plain plain, byte[] page, int size) throws EOFException {
    this.plain = plain;
    this.page = page;
    this.bounds = Heap.ints(size + 1);
    for (int index = 0; index < size; index++) {
      bounds[index + 1] = plain.end(page, bounds[index], page.length);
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
    return bounds.length - 1;
  }

  boolean hasSameValues(Dictionary other) {
    return Arrays.equals(page, other.page);
  }

  int start(int index) throws EOFException {
    if (index < 0 || index >= size()) {
      throw new EOFException("a value is not in its dictionary");
    }
    return plain.start(bounds[index]);
  }

  int end(int index) {
    return bounds[index + 1];
  }

  Slice find(int index, Slice into) throws EOFException {
    return into.set(page, start(index), end(index));
  }
}
