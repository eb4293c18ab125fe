package org.urlonce.read.chunk;

import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.key.Decimals;

/**
 * The {@code --sum} values of one thread's records. In a first read they are each record's own
 * values. Once a record has its verdict, they are the totals of its key. See {@link Decimals}.
 */
public final class Sums {
  private final int width;
  private long[] words = {};

  Sums(int fields) {
    this.width = fields * Decimals.WORDS;
  }

  /** How many words each record has. */
  public int width() {
    return width;
  }

  /** The words of all records, one after another. */
  public long[] words() {
    return words;
  }

  /** Sets the values of {@code count} records to zero. */
  public void start(int count) {
    words = words.length < width * count ? Heap.longs(width * (count + count / 8)) : words;
    Arrays.fill(words, 0, width * count, 0);
  }
}
