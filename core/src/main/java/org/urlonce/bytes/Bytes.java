package org.urlonce.bytes;

import java.io.OutputStream;
import java.util.Arrays;

/** A growing array of bytes, meant to be cleared and used again. */
public final class Bytes {
  private static final int FIRST_CAPACITY = 64;

  private byte[] array = new byte[FIRST_CAPACITY];
  private int length;

  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  /** Truncates the content, or extends it over bytes that were written straight to the array. */
  public void setLength(int length) {
    this.length = length;
  }

  public Bytes clear() {
    length = 0;
    return this;
  }

  /** Clears, and lets go of the array if some huge record has grown it past this capacity. */
  public void clearAndShrink(int capacity) {
    length = 0;
    if (array.length > capacity) {
      array = new byte[FIRST_CAPACITY];
    }
  }

  /** Makes room for this many more bytes. */
  public void ensure(int more) {
    if (more > array.length - length) {
      // A huge record gets just its size, and a few spare bytes for its line end.
      long wanted =
          (long) length + more + (more > array.length / 2 ? FIRST_CAPACITY : array.length / 2);
      resize((int) Math.min(wanted, Heap.LONGEST_ARRAY));
    }
  }

  /** Moves the content to an array of just this capacity. */
  public void resize(int capacity) {
    if (length == 0) {
      // Drop the old array first, so that the old and the new need not both be in memory.
      array = new byte[0];
    }
    byte[] resized = Heap.bytes(capacity);
    System.arraycopy(array, 0, resized, 0, length);
    array = resized;
  }

  public Bytes add(int oneByte) {
    ensure(1);
    array[length++] = (byte) oneByte;
    return this;
  }

  public Bytes add(byte[] bytes, int from, int to) {
    ensure(to - from);
    System.arraycopy(bytes, from, array, length, to - from);
    length += to - from;
    return this;
  }

  public Bytes add(byte[] bytes) {
    return add(bytes, 0, bytes.length);
  }

  public Bytes add(Slice slice) {
    return add(slice.array, slice.from, slice.to);
  }

  public Bytes add(Bytes bytes) {
    return add(bytes.array, 0, bytes.length);
  }

  /** Adds a slice after its length, for {@link Slice#takeSized}. */
  public Bytes addSized(Slice slice) {
    return addVarLong(slice.length()).add(slice);
  }

  public Bytes addInt(int value) {
    ensure(Integer.BYTES);
    Words.setInt(array, length, value);
    length += Integer.BYTES;
    return this;
  }

  public Bytes addLong(long value) {
    ensure(Long.BYTES);
    Words.setLong(array, length, value);
    length += Long.BYTES;
    return this;
  }

  public Bytes addVarLong(long value) {
    ensure(Words.LONGEST_VAR_LONG);
    length = Words.setVarLong(array, length, value);
    return this;
  }

  /** Adds a number that may be negative, in few bytes if it is near zero. */
  public Bytes addSigned(long value) {
    return addVarLong(value << 1 ^ value >> 63);
  }

  /** Adds eight bytes, highest first, which sort as the unsigned number does. */
  public Bytes addSortable(long value) {
    return addLong(Long.reverseBytes(value));
  }

  /**
   * Adds a slice with a terminator, so that the bytes after it do not affect how it sorts. Each
   * byte 0 is written as 0 1, and the terminator is 0 0.
   */
  public Bytes addTerminated(Slice slice) {
    int from = slice.from;
    for (int zero;
        (zero = Words.find(slice.array, from, slice.to, 0, 0)) < slice.to;
        from = zero + 1) {
      add(slice.array, from, zero + 1).add(1);
    }
    return add(slice.array, from, slice.to).add(0).add(0);
  }

  /** Adds the digits of a number that is not negative. */
  public Bytes addDecimal(long value) {
    if (value >= 10) {
      addDecimal(value / 10);
    }
    return add('0' + (int) (value % 10));
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, length);
  }

  /** A stream that adds to these bytes. */
  public OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int oneByte) {
        add(oneByte);
      }

      @Override
      public void write(byte[] bytes, int from, int count) {
        add(bytes, from, from + count);
      }
    };
  }
}
