package org.urlonce.read;

import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.key.Decimals;

/**
 * For each of one thread's records: in a first read its own values, and with its verdict the totals
 * of its key. See {@link Decimals}.
 */
public final class Sums {
  private final int width;
  private long[] words = {};

  Sums(int fields) {
    this.width = fields * Decimals.WORDS;
  }

  /** The words of one record. */
  public int width() {
    return width;
  }

  /** Those of all records, one after another. */
  public long[] words() {
    return words;
  }

  /** Makes zeros for so many records. */
  public void start(int count) {
    words = words.length < width * count ? Heap.longs(width * (count + count / 8)) : words;
    Arrays.fill(words, 0, width * count, 0);
  }
}
