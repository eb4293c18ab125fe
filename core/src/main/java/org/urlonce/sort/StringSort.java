package org.urlonce.sort;

import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Words;
import org.urlonce.work.Workers;

/**
 * Sorts keys that lie in one array, each after its length, by a most-significant-digit radix sort.
 *
 * <p>Keys are far apart in memory and share long prefixes, so each is read seven bytes at a time
 * into a word beside its offset, and digits are taken from the first bit in which a range's words
 * differ. Work waits on a stack of our own, and the time is linear in the bytes that tell keys
 * apart.
 *
 * <p>It sorts from the front, and only as far as it is asked, so that the caller can use the keys
 * while they are still in the cache.
 */
final class StringSort {
  /** The bytes of memory that each key needs: its offset and its word, twice. */
  static final int BYTES_PER_KEY = 24;

  private static final int WORD_BYTES = 7;

  /** A word's lowest byte is how much of the key it holds, or this if more follows. */
  private static final int MORE_FOLLOWS = 8;

  private static final int INSERTION_SORT_SIZE = 24;

  /** Two letters' worth, whose counters still fit the first cache. */
  private static final int MOST_DIGIT_BITS = 13;

  /** Text uses few of all digits, so blocks of them that no key has are skipped. */
  private static final int BLOCK_BITS = 4;

  private static final int BLOCK = 1 << BLOCK_BITS;

  /** Between two splits these two hold only zeros. */
  private final int[] counts = new int[1 << MOST_DIGIT_BITS];

  private final boolean[] blocksInUse = new boolean[counts.length / BLOCK];
  private final int[] places = new int[counts.length];

  /** All ones for a falling order. Words are stored with these bits flipped. */
  private final long flip;

  private byte[] keys = {};
  private int[] offsets = {};
  private long[] words = {};
  private int[] spareOffsets = {};
  private long[] spareWords = {};

  /**
   * Ranges as from, to and depth, the first on top. The depth is inverted if the words are yet to
   * be loaded.
   */
  private int[] stack = new int[96];

  private int top;

  StringSort(boolean descending) {
    flip = descending ? -1 : 0;
  }

  /**
   * Starts to sort the first offsets by their keys, each of which has the number of its {@link
   * Buckets bucket}. The array of keys must have eight bytes past the last.
   *
   * @param depths gives the bytes that the keys of a bucket share
   */
  void start(byte[] keys, int[] offsets, byte[] buckets, int count, IntUnaryOperator depths) {
    this.keys = keys;
    this.offsets = offsets;
    if (words.length < count) {
      words = Heap.longs(offsets.length);
      spareWords = Heap.longs(offsets.length);
      spareOffsets = Heap.ints(offsets.length);
    }
    top = 0;
    for (int i = 0; i < count; i++) {
      words[i] = buckets[i] & 0xFF;
    }
    split(0, count, 0, 0, 0xFF);
    for (int range = 0; range < top; range += 3) {
      stack[range + 2] = ~depths.applyAsInt((int) words[stack[range]]);
    }
  }

  /** Sorts until so many of the first offsets are in their places. */
  void sortUpTo(int end) throws InterruptedIOException {
    while (top > 0 && stack[top - 3] < end) {
      top -= 3;
      sortRange(stack[top], stack[top + 1], stack[top + 2]);
    }
  }

  private void sortRange(int from, int to, int depth) throws InterruptedIOException {
    if (depth < 0) {
      depth = ~depth;
      loadWords(from, to, depth);
    }
    if (to - from <= INSERTION_SORT_SIZE) {
      insertionSort(from, to);
      findTies(from, to, depth);
      return;
    }
    Workers.checkInterrupt();
    long differences = differences(from, to);
    if (differences == 0) {
      breakTie(from, to, depth);
    } else {
      distribute(from, to, depth, Long.SIZE - Long.numberOfLeadingZeros(differences));
    }
  }

  private void loadWords(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      int offset = offsets[i];
      int left = Math.min(Words.getInt(keys, offset) - depth, MORE_FOLLOWS);
      long bytes = Long.reverseBytes(Words.getLong(keys, offset + Integer.BYTES + depth));
      words[i] = ((bytes & ~(-1L >>> (8 * Math.min(left, WORD_BYTES)))) | left) ^ flip;
    }
  }

  private long differences(int from, int to) {
    long first = words[from];
    long differences = 0;
    for (int i = from; i < to; i++) {
      differences |= words[i] ^ first;
    }
    return differences;
  }

  private void distribute(int from, int to, int depth, int differingBits) {
    int bits =
        Math.min(MOST_DIGIT_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(to - from));
    bits = Math.min(bits, differingBits);
    split(from, to, depth, differingBits - bits, (1 << bits) - 1);
  }

  /** Orders a range by one digit of its words, and leaves each digit's part to be sorted. */
  private void split(int from, int to, int depth, int shift, int mask) {
    countDigits(from, to, shift, mask);
    ensureStack(mask + BLOCK);
    for (int block = mask >>> BLOCK_BITS, end = to; block >= 0; block--) {
      if (blocksInUse[block]) {
        blocksInUse[block] = false;
        end = placeDigits(block << BLOCK_BITS, end, depth);
      }
    }
    reorder(from, to, shift, mask);
  }

  /** Turns a block's counts into places before an end, and returns where the first of them is. */
  private int placeDigits(int first, int end, int depth) {
    int[] stack = this.stack;
    int top = this.top;
    for (int digit = first + BLOCK - 1; digit >= first; digit--) {
      int size = counts[digit];
      counts[digit] = 0;
      places[digit] = end - size;
      // Most parts have one key or none, and are left off the stack without a branch.
      stack[top] = end - size;
      stack[top + 1] = end;
      stack[top + 2] = depth;
      top += 3 & ((1 - size) >> 31);
      end -= size;
    }
    this.top = top;
    return end;
  }

  private void countDigits(int from, int to, int shift, int mask) {
    for (int i = from; i < to; i++) {
      int digit = (int) (words[i] >>> shift) & mask;
      counts[digit]++;
      blocksInUse[digit >>> BLOCK_BITS] = true;
    }
  }

  private void reorder(int from, int to, int shift, int mask) {
    // Small ranges all use the start of the spare arrays, which so stays in the cache.
    System.arraycopy(words, from, spareWords, 0, to - from);
    System.arraycopy(offsets, from, spareOffsets, 0, to - from);
    for (int i = 0; i < to - from; i++) {
      int place = places[(int) (spareWords[i] >>> shift) & mask]++;
      words[place] = spareWords[i];
      offsets[place] = spareOffsets[i];
    }
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int offset = offsets[i];
      int at = i;
      for (; at > from && words[at - 1] + Long.MIN_VALUE > word + Long.MIN_VALUE; at--) {
        words[at] = words[at - 1];
        offsets[at] = offsets[at - 1];
      }
      words[at] = word;
      offsets[at] = offset;
    }
  }

  private void findTies(int from, int to, int depth) {
    for (int end = to, start = to - 1; start >= from; start--) {
      if (start == from || words[start - 1] != words[start]) {
        if (end - start > 1) {
          breakTie(start, end, depth);
        }
        end = start;
      }
    }
  }

  /** Keys with equal words are equal, unless more follows. */
  private void breakTie(int from, int to, int depth) {
    if (((words[from] ^ flip) & 0xFF) != MORE_FOLLOWS) {
      return;
    } else if (to - from > 2) {
      push(from, to, ~(depth + WORD_BYTES));
      return;
    }
    int a = offsets[from];
    int b = offsets[from + 1];
    int skip = Integer.BYTES + depth;
    int order = Arrays.compareUnsigned(keys, a + skip, keyEnd(a), keys, b + skip, keyEnd(b));
    if ((order > 0) == (flip == 0)) {
      offsets[from] = b;
      offsets[from + 1] = a;
    }
  }

  private int keyEnd(int offset) {
    return offset + Integer.BYTES + Words.getInt(keys, offset);
  }

  private void push(int from, int to, int depth) {
    ensureStack(1);
    stack[top++] = from;
    stack[top++] = to;
    stack[top++] = depth;
  }

  private void ensureStack(int ranges) {
    if (top + 3 * ranges > stack.length) {
      stack = Arrays.copyOf(stack, 2 * top + 3 * ranges);
    }
  }
}
