package org.urlonce.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes whole words in byte arrays. */
public final class Words {
  /** The most bytes that {@link #setVarLong} writes. */
  public static final int LONGEST_VAR_LONG = 10;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Words() {}

  /** A word whose eight bytes all have this value. */
  public static long repeat(int oneByte) {
    return (oneByte & 0xFF) * ONES;
  }

  /**
   * Marks the bytes of a word that are below a bound, which is at most 128. A byte is marked by its
   * high bit in the result. Bytes after the first marked one may be marked wrongly.
   */
  public static long below(long word, int bound) {
    return (word - bound * ONES) & ~word & HIGH_BITS;
  }

  /** As {@link #below}, for the bytes that are the same as in a word from {@link #repeat}. */
  public static long equal(long word, long repeated) {
    return below(word ^ repeated, 1);
  }

  /**
   * Marks the bytes of a word that are ASCII and lie between two bounds, inclusive. Unlike {@link
   * #below}, this marks no byte wrongly.
   */
  public static long between(long word, int least, int greatest) {
    long low = word & ~HIGH_BITS;
    return (low + (0x80 - least) * ONES) & ~(low + (0x7F - greatest) * ONES) & ~word & HIGH_BITS;
  }

  /** The marks of the bytes that {@link #between} has not marked. */
  public static long others(long marks) {
    return ~marks & HIGH_BITS;
  }

  /** The index of the first byte that {@link #below} or {@link #equal} has marked. */
  public static int first(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }

  /** The index of the first byte that is one of two, or {@code to} if there is none. */
  public static int find(byte[] array, int from, int to, int one, int other) {
    for (; from + Long.BYTES <= to; from += Long.BYTES) {
      long word = getLong(array, from);
      long marks = equal(word, repeat(one)) | equal(word, repeat(other));
      if (marks != 0) {
        return from + first(marks);
      }
    }
    if (from < to && to >= Long.BYTES) {
      // The last word overlaps bytes before it. This avoids a loop over single bytes, whose end the
      // processor cannot predict.
      long word = getLong(array, to - Long.BYTES) >>> (Byte.SIZE * (from + Long.BYTES - to));
      return Math.min(to, from + first(equal(word, repeat(one)) | equal(word, repeat(other))));
    }
    while (from < to && array[from] != one && array[from] != other) {
      from++;
    }
    return from;
  }

  public static long getLong(byte[] array, int at) {
    return (long) LONG.get(array, at);
  }

  public static void setLong(byte[] array, int at, long value) {
    LONG.set(array, at, value);
  }

  public static int getInt(byte[] array, int at) {
    return (int) INT.get(array, at);
  }

  public static void setInt(byte[] array, int at, int value) {
    INT.set(array, at, value);
  }

  /** Writes seven bits a byte, lowest first, and returns where the next value goes. */
  public static int setVarLong(byte[] array, int at, long value) {
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      array[at++] = (byte) (value | 0x80);
    }
    array[at] = (byte) value;
    return at + 1;
  }

  /** The bytes that {@link #setVarLong} writes for a value. */
  public static int varLength(long value) {
    return (70 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }

  /** The length of the common prefix of two ranges of {@code length} bytes. */
  public static int shared(byte[] a, int atA, byte[] b, int atB, int length) {
    int same = 0;
    for (; same + Long.BYTES <= length; same += Long.BYTES) {
      long difference = getLong(a, atA + same) ^ getLong(b, atB + same);
      if (difference != 0) {
        return same + first(difference);
      }
    }
    while (same < length && a[atA + same] == b[atB + same]) {
      same++;
    }
    return same;
  }

  /**
   * Whether two ranges of bytes are equal. It is tuned for callers whose ranges nearly always are.
   */
  public static boolean same(byte[] a, int atA, byte[] b, int atB, int length) {
    int last = length - 2 * Long.BYTES;
    if (length < Long.BYTES) {
      return shared(a, atA, b, atB, length) == length;
    } else if (last < 0) {
      return ((getLong(a, atA) ^ getLong(b, atB))
              | (getLong(a, atA + last + Long.BYTES) ^ getLong(b, atB + last + Long.BYTES)))
          == 0;
    }
    long difference = 0;
    for (int at = 0; ; at = Math.min(at + 2 * Long.BYTES, last)) {
      difference |=
          (getLong(a, atA + at) ^ getLong(b, atB + at))
              | (getLong(a, atA + at + Long.BYTES) ^ getLong(b, atB + at + Long.BYTES));
      if (at == last) {
        return difference == 0;
      }
    }
  }
}
