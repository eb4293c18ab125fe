package org.urlonce.decide;

import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;

/**
 * A bit for each of a range of hash values. One thread at a time may set bits, and any thread may
 * test them.
 */
final class Bitmap {
  /** The same in every run, so that the same keys are lost. */
  static final KeyHash HASH = KeyHash.seeded(0);

  /** A page has 2 to this power bits, the most that one array can hold. */
  private static final int PAGE_BITS = 36;

  private final long[][] pages;

  Bitmap(long size) {
    pages = new long[(int) ((size - 1) >>> PAGE_BITS) + 1][];
    Arrays.setAll(
        pages,
        page ->
            Heap.longs(
                wordOf(Math.min(size - ((long) page << PAGE_BITS), 1L << PAGE_BITS) - 1) + 1));
  }

  /**
   * How many keys were lost, if so many of 2^bits bits are set. With n keys a share of e^(-n/m) of
   * m bits stays clear, which gives n.
   */
  static long estimateLoss(long bitsSet, int bits, long keys) {
    double size = Math.scalb(1.0, bits);
    return Math.min(keys, Math.round(-size * Math.log1p(-bitsSet / size))) - bitsSet;
  }

  /** 1 if a bit is clear, and else 0. It is computed without a branch. */
  long isClear(long bit) {
    return ~pages[(int) (bit >>> PAGE_BITS)][wordOf(bit)] >>> bit & 1;
  }

  /** Sets a bit. Returns 1 if it was clear, and else 0: the verdict on the record that has it. */
  long claim(long bit) {
    long verdict = isClear(bit);
    pages[(int) (bit >>> PAGE_BITS)][wordOf(bit)] |= 1L << bit;
    return verdict;
  }

  void clear() {
    Arrays.stream(pages).forEach(page -> Arrays.fill(page, 0));
  }

  private static int wordOf(long bit) {
    return (int) ((bit & ((1L << PAGE_BITS) - 1)) / Long.SIZE);
  }
}
