package org.urlonce.parquet;

import java.io.EOFException;
import java.util.Arrays;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Reads Parquet's encoding of small numbers, which it calls the RLE/bit-packing hybrid. The
 * library's reader gives one number at a time, and makes an array for each packed run.
 *
 * <pre>
 * run = twice a count, the number that is repeated so often
 *     | twice a count plus one, so many groups of eight numbers in {@code width} bits each
 * </pre>
 */
final class RunDecoder {
  private final int width;
  private final Slice rest = new Slice();
  private long leftInRun;
  private boolean isPacked;
  private int repeated;

  /** Where the next number of a packed run is in the array, in bits. */
  private long bit;

  RunDecoder(int width, Slice runs) throws EOFException {
    if (width > Integer.SIZE) {
      throw new EOFException("a number has too many bits");
    }
    this.width = width;
    this.rest.set(runs);
  }

  /** Fills the start of an array with the next numbers. */
  void read(int[] into, int count) throws EOFException {
    for (int at = 0, end; at < count; at = end) {
      while (leftInRun == 0) {
        startRun();
      }
      end = at + (int) Math.min(leftInRun, count - at);
      leftInRun -= end - at;
      if (isPacked) {
        unpack(into, at, end);
      } else {
        Arrays.fill(into, at, end, repeated);
      }
    }
  }

  private void startRun() throws EOFException {
    need(rest.from + 1L);
    long head = rest.takeVarLong() & 0xFFFF_FFFFL;
    isPacked = (head & 1) != 0;
    leftInRun = (head >>> 1) * (isPacked ? Byte.SIZE : 1);
    bit = (long) rest.from * Byte.SIZE;
    if (isPacked) {
      // Some writers leave out the padding of the last group.
      rest.from = (int) Math.min(rest.to, rest.from + (head >>> 1) * width);
    } else {
      int bytes = (width + Byte.SIZE - 1) / Byte.SIZE;
      need((long) rest.from + bytes);
      repeated = (int) (wordAt(rest.from) & ((1L << (bytes * Byte.SIZE)) - 1));
      rest.from += bytes;
    }
  }

  private void unpack(int[] into, int from, int to) throws EOFException {
    long at = bit;
    bit += (long) (to - from) * width;
    need((bit + Byte.SIZE - 1) / Byte.SIZE);
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++, at += width) {
      into[i] = (int) (wordAt((int) (at >>> 3)) >>> (at & 7) & mask);
    }
  }

  /** Eight bytes, with zeros for those that lie past the array. */
  private long wordAt(int at) {
    return at <= rest.array.length - Long.BYTES
        ? Words.getLong(rest.array, at)
        : Words.getLong(Arrays.copyOfRange(rest.array, at, at + Long.BYTES), 0);
  }

  private void need(long end) throws EOFException {
    if (end > rest.to) {
      throw new EOFException("a page has too few levels or indexes");
    }
  }
}
