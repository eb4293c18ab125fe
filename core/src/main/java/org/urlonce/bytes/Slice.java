package org.urlonce.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A movable view of part of an array. Its {@code take} methods read it from the front. */
public final class Slice {
  private static final byte[] EMPTY = {};

  public byte[] array = EMPTY;
  public int from;
  public int to;

  public static Slice of(byte[] array) {
    return new Slice().set(array, 0, array.length);
  }

  public Slice set(byte[] array, int from, int to) {
    this.array = array;
    this.from = from;
    this.to = to;
    return this;
  }

  public Slice set(Slice other) {
    return set(other.array, other.from, other.to);
  }

  public Slice set(Bytes bytes) {
    return set(bytes.array(), 0, bytes.length());
  }

  /** Empties the view, and lets go of its array. */
  public Slice clear() {
    return set(EMPTY, 0, 0);
  }

  public int length() {
    return to - from;
  }

  public boolean isEmpty() {
    return from == to;
  }

  /** Leaves out the spaces and tabs at both ends. */
  public Slice trim() {
    while (from < to && (array[from] == ' ' || array[from] == '\t')) {
      from++;
    }
    while (to > from && (array[to - 1] == ' ' || array[to - 1] == '\t')) {
      to--;
    }
    return this;
  }

  public boolean sameBytes(Slice other) {
    return length() == other.length() && Words.same(array, from, other.array, other.from, length());
  }

  /** The index in the array of the first such byte, or {@link #to} if there is none. */
  public int find(int wanted) {
    return Words.find(array, from, to, wanted, wanted);
  }

  public long takeLong() {
    from += Long.BYTES;
    return Words.getLong(array, from - Long.BYTES);
  }

  public int takeInt() {
    from += Integer.BYTES;
    return Words.getInt(array, from - Integer.BYTES);
  }

  /**
   * Reads a variable-length number. Up to eight bytes are read as one word, whose groups of seven
   * bits are then moved together.
   */
  public long takeVarLong() {
    long word = from + Long.BYTES <= array.length ? Words.getLong(array, from) : -1;
    long ends = ~word & 0x8080808080808080L;
    if (ends != 0) {
      from += Words.first(ends) + 1;
      word &= ends ^ (ends - 1);
      word = (word & 0x007F007F007F007FL) | (word & 0x7F007F007F007F00L) >>> 1;
      word = (word & 0x00003FFF00003FFFL) | (word & 0x3FFF00003FFF0000L) >>> 2;
      return (word & 0x000000000FFFFFFFL) | (word & 0x0FFFFFFF00000000L) >>> 4;
    }
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[from++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int takeVarInt() {
    byte first = array[from];
    if (first >= 0) {
      from++;
      return first;
    }
    return (int) takeVarLong();
  }

  /** Reads a length, points {@code into} at that many following bytes, and moves past them. */
  public Slice takeSized(Slice into) {
    int length = takeVarInt();
    from += length;
    return into.set(array, from - length, from);
  }

  /**
   * Moves past what {@link Bytes#addTerminated} added, and adds it to {@code out} if there is one.
   */
  public void takeTerminated(@Nullable Bytes out) {
    do {
      int zero = find(0);
      if (out != null) {
        out.add(array, from, zero + array[zero + 1]);
      }
      from = zero + 2;
    } while (array[from - 1] != 0);
  }

  public boolean isAscii() {
    long all = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      all |= Words.getLong(array, at);
    }
    for (; at < to; at++) {
      all |= array[at];
    }
    return (all & 0x8080808080808080L) == 0;
  }

  /** Whether the bytes begin with these. */
  public boolean startsWith(byte[] prefix) {
    return length() >= prefix.length && Words.same(array, from, prefix, 0, prefix.length);
  }

  /** The bytes as a string with one character for each byte, which loses nothing. */
  public String toLatin1() {
    return new String(array, from, length(), ISO_8859_1);
  }

  public byte[] toArray() {
    return Arrays.copyOfRange(array, from, to);
  }

  @Override
  public String toString() {
    return new String(array, from, length(), UTF_8);
  }

  /** See {@link Bytes#addSigned}. */
  public long takeSigned() {
    long folded = takeVarLong();
    return folded >>> 1 ^ -(folded & 1);
  }
}
