package org.urlonce.sort;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.work.Budget;

/**
 * Cuts the order of keys into buckets. Any bounds are right, and those from the run before make the
 * buckets about even. Only two words of a bound count: those after the prefix that all bounds
 * share.
 */
final class Buckets {
  /** About what a core's cache holds. */
  private static final int BUCKET_BYTES = 1 << 20;

  private static final int LEAST = 16;

  /** A bucket's number fits a byte. */
  private static final int MOST = 256;

  private static final int WORD_BYTES = 7;
  private static final int LONGEST_PREFIX = 256;

  private final int count;
  private final boolean descending;
  private final long[] bounds;
  private byte[] prefix = {};

  /** Buckets for so many bytes of keys. Until they have bounds, only one is used. */
  Buckets(int bytes, boolean descending) {
    int wanted = Budget.clamp(bytes / BUCKET_BYTES, LEAST, MOST);
    this.count = 1 << (Integer.numberOfTrailingZeros(Integer.highestOneBit(wanted)) & -2);
    this.descending = descending;
    this.bounds = new long[2 * count];
  }

  /** A power of four. */
  int count() {
    return count;
  }

  /**
   * Takes the key at which each bucket starts. A slice need hold only until the next is asked for.
   */
  void setBounds(IntFunction<Slice> firstKey) {
    Slice last = firstKey.apply(count - 1);
    prefix =
        Arrays.copyOfRange(last.array, last.from, Math.min(last.to, last.from + LONGEST_PREFIX));
    prefix = Arrays.copyOf(prefix, sharedWithPrefix(firstKey.apply(1)));
    for (int bucket = 1; bucket < count; bucket++) {
      Slice key = firstKey.apply(bucket);
      bounds[2 * bucket] = word(key, 0);
      bounds[2 * bucket + 1] = word(key, 1);
    }
  }

  /** How many first bytes all keys of a bucket are sure to share: those that its bounds share. */
  int depth(int bucket) {
    if (bucket == 0 || bucket >= count - 1) {
      return 0;
    }
    int depth = 0;
    while (depth < 2 * WORD_BYTES
        && byteOf(bucket, depth) == byteOf(bucket + 1, depth)
        && byteOf(bucket, depth) != 0) {
      depth++;
    }
    return prefix.length + depth;
  }

  /** The search has no branch, and a core makes its three comparisons side by side. */
  int of(Slice key) {
    int same = sharedWithPrefix(key);
    if (same < prefix.length) {
      boolean isLess =
          same == key.length()
              || Byte.compareUnsigned(key.array[key.from + same], prefix[same]) < 0;
      return isLess == descending ? count - 1 : 0;
    }
    long high = word(key, 0);
    long low = word(key, 1);
    int bucket = 0;
    for (int step = count / 4; step > 0; step /= 4) {
      bucket +=
          step
              * (reaches(bucket + step, high, low)
                  + reaches(bucket + 2 * step, high, low)
                  + reaches(bucket + 3 * step, high, low));
    }
    return bucket;
  }

  /**
   * 1 if two words are not below a bucket's bound, and else 0. They are subtracted as one number.
   */
  private int reaches(int bucket, long high, long low) {
    long borrow = (low - bounds[2 * bucket + 1]) >> 63;
    return (int) (~(high - bounds[2 * bucket] + borrow) >>> 63);
  }

  /** A byte of a bound after the prefix. A zero may lie past its end. */
  private byte byteOf(int bucket, int index) {
    long word = bounds[2 * bucket + index / WORD_BYTES];
    return (byte)
        ((descending ? -word : word) >>> (Byte.SIZE * (WORD_BYTES - 1 - index % WORD_BYTES)));
  }

  private int sharedWithPrefix(Slice key) {
    return Words.shared(key.array, key.from, prefix, 0, Math.min(key.length(), prefix.length));
  }

  /**
   * Seven bytes of a key as a number that rises in the sort's order, with zeros past the key's end.
   */
  private long word(Slice key, int index) {
    int at = key.from + prefix.length + index * WORD_BYTES;
    long word = 0;
    if (at + Long.BYTES <= key.to) {
      word = Long.reverseBytes(Words.getLong(key.array, at)) >>> Byte.SIZE;
    } else {
      for (int end = at + WORD_BYTES; at < end; at++) {
        word = word << Byte.SIZE | (at < key.to ? key.array[at] & 0xFF : 0);
      }
    }
    return descending ? -word : word;
  }
}
