package org.urlonce.format;

import java.util.Arrays;

/** Which output each row of a file goes to, in as few bits as that takes. */
public final class RowShards {

  private final int bits;
  private final long mask;
  private long[] words = {};

  /** For a job with {@code shards} outputs. At first, no row is assigned to any output. */
  public RowShards(int shards) {
    this.bits = bitsFor(shards);
    this.mask = (1L << bits) - 1;
  }

  /** The most memory that the table takes for {@code rows} rows, even while it grows. */
  public static long bytes(long rows, int shards) {
    return rows * bitsFor(shards) / 2;
  }

  public void set(int row, int shard) {
    long at = (long) row * bits;
    int word = (int) (at / Long.SIZE);
    if (word >= words.length) {
      words = Arrays.copyOf(words, Math.max(word + 1, 2 * words.length));
    }
    words[word] |= (shard + 1L) << at;
  }

  /**
   * Gives the shards of {@code count} rows from {@code first} on, and -1 for a row that is not
   * copied.
   */
  public void read(long first, int[] into, int count) {
    for (int i = 0; i < count; ) {
      long at = (first + i) * bits;
      long word = at >>> 6 < words.length ? words[(int) (at >>> 6)] >>> at : 0;
      for (int end = Math.min(count, i + (Long.SIZE - (int) (at & 63)) / bits);
          i < end;
          word >>>= bits) {
        into[i++] = (int) (word & mask) - 1;
      }
    }
  }

  /**
   * For a job with one output: lists those of {@code count} rows from {@code first} on that are
   * copied, numbered from {@code offset}. Returns how many they are.
   */
  public int listCopied(long first, int count, int offset, int[] into) {
    int listed = 0;
    for (int i = 0; i < count; ) {
      long at = first + i;
      int inWord = Math.min(count - i, Long.SIZE - (int) (at & 63));
      long word = at >>> 6 < words.length ? words[(int) (at >>> 6)] >>> at & -1L >>> -inWord : 0;
      for (; word != 0; word &= word - 1) {
        into[listed++] = offset + i + Long.numberOfTrailingZeros(word);
      }
      i += inWord;
    }
    return listed;
  }

  public boolean hasOneOutput() {
    return bits == 1;
  }

  /** The bits for each row: a power of two, so that no row's bits span two longs. */
  private static int bitsFor(int shards) {
    return Integer.highestOneBit(2 * (Integer.SIZE - Integer.numberOfLeadingZeros(shards)) - 1);
  }
}
