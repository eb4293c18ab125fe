package org.urlonce.codec;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Words;

/**
 * Changes the end of a complete deflate stream (RFC 1951) so that more blocks can follow. Pieces
 * that were compressed separately can then form one gzip member. The last block must lose its
 * "final" bit, and an empty stored block must pad the stream to a whole byte. The only way to find
 * those two positions is to step through all the Huffman codes.
 */
final class DeflateEnd {
  /** Spare bytes after the stream, which is read eight bytes at a time even at its end. */
  private static final int MORE_BYTES = 16;

  private static final int LONGEST_CODE = 15;
  private static final int END_OF_BLOCK = 256;
  private static final int LITERAL_CODES = 288;
  private static final int DISTANCE_CODES = 32;

  /** The order in which a block's header gives the lengths of the code-length codes. */
  private static final byte[] HEADER_ORDER = {
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15
  };

  /**
   * A "step" is an entry of a decoding table. Its low six bits say how many bits a code and its
   * extra bits take. Its two high bits are the flags {@link #IS_END} and {@link #IS_MATCH}.
   */
  private static final int STEP_BITS = 63;

  private static final int IS_END = 64;
  private static final int IS_MATCH = 128;

  private final byte[] lengths = new byte[LITERAL_CODES + DISTANCE_CODES];
  private final byte[] literalSteps = new byte[1 << LONGEST_CODE];
  private final byte[] distanceSteps = new byte[1 << LONGEST_CODE];
  private byte[] stream = {};

  /**
   * Where the stream starts in the array. The field {@code bit} counts the bits read from there.
   */
  private int origin;

  private int bit;

  /** Reopens the deflate stream that runs from {@code start} to the end of the buffer. */
  void reopen(Bytes buffer, int start) {
    buffer.ensure(MORE_BYTES);
    stream = buffer.array();
    origin = start;
    bit = 0;
    int header;
    do {
      header = bit;
    } while (!skipBlock());
    stream[origin + header / Byte.SIZE] ^= (byte) (1 << header % Byte.SIZE);
    // A stored block starts with three zero bits, and has its length and the length's complement.
    stream[origin + bit / Byte.SIZE] &= (byte) ((1 << bit % Byte.SIZE) - 1);
    stream[origin + bit / Byte.SIZE + 1] = 0;
    buffer.setLength(origin + (bit + 3 + 7) / Byte.SIZE);
    buffer.addInt(0xFFFF0000);
    stream = new byte[0];
  }

  /** Moves past one block, and returns whether that block was the last. */
  private boolean skipBlock() {
    boolean isLast = take(1) == 1;
    int kind = take(2);
    if (kind == 0) {
      bit = (bit + 7) / Byte.SIZE * Byte.SIZE;
      int stored = take(Short.SIZE);
      bit += Short.SIZE + stored * Byte.SIZE;
      return isLast;
    } else if (kind == 1) {
      setFixedLengths();
    } else {
      readLengths();
    }
    int literalMask = fill(literalSteps, 0, LITERAL_CODES, DeflateEnd::literalStep);
    int distanceMask =
        fill(distanceSteps, LITERAL_CODES, DISTANCE_CODES, code -> Math.max(0, code / 2 - 1));
    skipCodes(literalMask, distanceMask);
    return isLast;
  }

  /**
   * Moves past the codes of a block. A match takes 48 bits at most, so one long holds all of it.
   * The processor cannot predict whether a code is a match, so the loop does not branch on that.
   */
  private void skipCodes(int literalMask, int distanceMask) {
    byte[] bytes = stream;
    int at = bit;
    int step;
    do {
      long word = Words.getLong(bytes, origin + (at >>> 3)) >>> (at & 7);
      step = literalSteps[(int) word & literalMask];
      int distance = distanceSteps[(int) (word >>> step) & distanceMask];
      at += (step & STEP_BITS) + (distance & (step >> 7));
    } while ((step & IS_END) == 0);
    bit = at;
  }

  private static int literalStep(int code) {
    if (code <= END_OF_BLOCK) {
      return code == END_OF_BLOCK ? IS_END : 0;
    }
    return IS_MATCH | (code == 285 ? 0 : Math.max(0, (code - 257) / 4 - 1));
  }

  private void setFixedLengths() {
    Arrays.fill(lengths, 0, LITERAL_CODES, (byte) 8);
    Arrays.fill(lengths, 144, 256, (byte) 9);
    Arrays.fill(lengths, 256, 280, (byte) 7);
    Arrays.fill(lengths, LITERAL_CODES, lengths.length, (byte) 5);
  }

  private void readLengths() {
    int literals = 257 + take(5);
    int distances = 1 + take(5);
    int given = 4 + take(4);
    Arrays.fill(lengths, (byte) 0);
    for (int i = 0; i < given; i++) {
      lengths[HEADER_ORDER[i]] = (byte) take(3);
    }
    // These codes have seven bits at most, so a step has room for both length and symbol.
    int mask = fill(literalSteps, 0, HEADER_ORDER.length, code -> code << 3);
    Arrays.fill(lengths, (byte) 0);
    for (int i = 0; i < literals + distances; ) {
      int step = literalSteps[(int) peek() & mask] & 0xFF;
      bit += step & 7;
      int code = step >>> 3;
      int repeats =
          switch (code) {
            case 16 -> 3 + take(2);
            case 17 -> 3 + take(3);
            case 18 -> 11 + take(7);
            default -> 1;
          };
      Arrays.fill(
          lengths, i, i + repeats, code == 16 ? lengths[i - 1] : code < 16 ? (byte) code : 0);
      i += repeats;
    }
    System.arraycopy(lengths, literals, lengths, LITERAL_CODES, DISTANCE_CODES);
    Arrays.fill(lengths, literals, LITERAL_CODES, (byte) 0);
  }

  /**
   * Fills a decoding table that maps the next bits of the stream to a step: the length of their
   * code plus what {@code more} returns for its symbol. Returns the mask that selects those bits.
   * Codes are assigned from shortest to longest, so the table is doubled for each length, and each
   * code is written just once.
   */
  private int fill(byte[] steps, int from, int count, IntUnaryOperator more) {
    int longest = 1;
    for (int code = 0; code < count; code++) {
      longest = Math.max(longest, lengths[from + code]);
    }
    for (int length = 1, next = 0; length <= longest; length++, next *= 2) {
      System.arraycopy(steps, 0, steps, 1 << (length - 1), 1 << (length - 1));
      for (int code = 0; code < count; code++) {
        if (lengths[from + code] == length) {
          steps[Integer.reverse(next++) >>> (Integer.SIZE - length)] =
              (byte) (length + more.applyAsInt(code));
        }
      }
    }
    return (1 << longest) - 1;
  }

  private int take(int count) {
    int value = (int) peek() & ((1 << count) - 1);
    bit += count;
    return value;
  }

  private long peek() {
    return Words.getLong(stream, origin + (bit >>> 3)) >>> (bit & 7);
  }
}
