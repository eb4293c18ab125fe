package org.urlonce.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Rewrites numbers that have a known decimal mark, and maybe marks between their thousands. */
public final class DecimalMark {
  /** Spreadsheets part thousands with these spaces too, in UTF-8 and in Latin-1. */
  private static final byte[][] SPACES = {
    {' '}, "\u00A0".getBytes(UTF_8), "\u202F".getBytes(UTF_8), "\u00A0".getBytes(ISO_8859_1)
  };

  private static final int GROUP = 3;

  private final byte mark;
  private final byte other;
  private final Slice rest = new Slice();
  private final Bytes plain = new Bytes();

  /** For one thread, and a mark that is a point or a comma. */
  public DecimalMark(char mark) {
    this.mark = (byte) mark;
    this.other = (byte) (mark == '.' ? ',' : '.');
  }

  /**
   * Points {@code into} at a number with a point and nothing between its thousands, until the next
   * call. Returns false if the text has a mark where no number has one. What follows the digits,
   * such as an exponent, is left as it is.
   */
  public boolean toPlain(Slice text, Slice into) {
    rest.set(text);
    plain.clear();
    if (startsWith('-') || startsWith('+')) {
      plain.add(rest.array[rest.from++]);
    }
    boolean hasZero = startsWith('0');
    int lead = takeDigits();
    while (lead > 0 && lead <= GROUP && !hasZero && takeSeparator()) {
      if (takeDigits() != GROUP) {
        return false;
      }
    }
    if (startsWith(mark)) {
      rest.from++;
      plain.add('.');
    }
    boolean isSound = Words.find(rest.array, rest.from, rest.to, '.', ',') == rest.to;
    into.set(plain.add(rest));
    return isSound;
  }

  private int takeDigits() {
    int start = rest.from;
    while (isDigit(rest.from)) {
      plain.add(rest.array[rest.from++]);
    }
    return rest.from - start;
  }

  /** Takes what stands between two groups of digits, if anything does. */
  private boolean takeSeparator() {
    int length = startsWith(other) ? 1 : 0;
    for (byte[] space : SPACES) {
      length = rest.startsWith(space) ? space.length : length;
    }
    boolean parts = length > 0 && isDigit(rest.from + length);
    rest.from += parts ? length : 0;
    return parts;
  }

  private boolean startsWith(int c) {
    return !rest.isEmpty() && rest.array[rest.from] == c;
  }

  private boolean isDigit(int at) {
    return at < rest.to && rest.array[at] >= '0' && rest.array[at] <= '9';
  }
}
