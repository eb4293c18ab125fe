package org.urlonce.decide;

import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;

/** A bit for each of a range of hash values. */
final class Bitmap {
  /** The same in every run, so that the same keys are lost. */
  static final KeyHash HASH = KeyHash.seeded(0);

  private final long size;
  private long[] words = {};
  private long bitsSet;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private long touched;

  Bitmap(long size) {
    this.size = size;
  }

  /**
   * How many keys were lost, if so many of 2^bits bits are set. With n keys a share of e^(-n/m) of
   * m bits stays clear, which gives n.
   */
  static long estimateLoss(long bitsSet, int bits, long keys) {
    double size = Math.scalb(1.0, bits);
    return Math.min(keys, Math.round(-size * Math.log1p(-bitsSet / size))) - bitsSet;
  }

  long bitsSet() {
    return bitsSet;
  }

  /** Loads the words of some bits, so that their cache misses overlap. */
  void prefetch(long[] bits, int from, int to) {
    long[] words = words();
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += words[(int) (bits[i] >>> 6)];
    }
    touched = sum;
  }

  /** Sets a bit, and gives the verdict on the record that has it. */
  long claim(long bit) {
    long[] words = words();
    long word = words[(int) (bit >>> 6)];
    words[(int) (bit >>> 6)] = word | 1L << bit;
    long wasClear = ~word >>> bit & 1;
    bitsSet += wasClear;
    return wasClear == 0 ? Verdict.DUPLICATE : Verdict.KEPT;
  }

  /** Starts on another range, and goes on counting. */
  void clear() {
    Arrays.fill(words, 0);
  }

  private long[] words() {
    if (words.length == 0) {
      words = Heap.longs((int) ((size + 63) >>> 6));
    }
    return words;
  }
}
