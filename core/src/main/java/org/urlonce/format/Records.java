package org.urlonce.format;

import java.util.BitSet;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** A buffer of whole records, and where each of them is. */
public final class Records {
  /** Bytes that the buffer must have past its content, so that a scan can read whole blocks. */
  public static final int PADDING = 64;

  private final Bytes bytes = new Bytes();
  private final BitSet broken = new BitSet();
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int count;
  private int again;
  private int blanks;
  private int lines;
  private boolean hasGaps;

  public Bytes bytes() {
    return bytes;
  }

  public int count() {
    return count;
  }

  /** The blank lines that were skipped. */
  public int blanks() {
    return blanks;
  }

  /** The line ends in the buffer. */
  public int lines() {
    return lines;
  }

  /**
   * Whether the buffer is just its records, each followed by the line end that it is written with.
   */
  public boolean isDense() {
    return !hasGaps && blanks == 0;
  }

  public int start(int record) {
    return starts[record];
  }

  /** The end of a record's text, before its line end. */
  public int end(int record) {
    return ends[record];
  }

  /** Points the slice at a record's text. */
  public Slice text(int record, Slice into) {
    return into.set(bytes.array(), starts[record], ends[record]);
  }

  /** Takes some records out, and moves the later ones up. */
  public void remove(BitSet removed) {
    int kept = 0;
    boolean anyBroken = !broken.isEmpty();
    for (int record = removed.nextClearBit(0);
        record < count;
        record = removed.nextClearBit(record + 1), kept++) {
      starts[kept] = starts[record];
      ends[kept] = ends[record];
      if (anyBroken) {
        broken.set(kept, broken.get(record));
      }
    }
    hasGaps |= kept < count;
    count = kept;
  }

  void clear() {
    count = 0;
    again = 0;
    blanks = 0;
    lines = 0;
    hasGaps = false;
    broken.clear();
  }

  void add(int start, int end) {
    if (count == starts.length) {
      starts = Heap.grow(starts, 2 * count);
      ends = Heap.grow(ends, 2 * count);
    }
    starts[count] = start;
    ends[count++] = end;
  }

  /**
   * Adds the lines that end at some places, if each of those is an LF and, unless they are raw, no
   * line is empty or may start or end with a space or a mark. Returns where the next line starts,
   * or -1 if it has added none.
   */
  int addPlainLines(int start, int[] lineEnds, int lines, boolean raw) {
    if (count + lines > starts.length) {
      starts = Heap.grow(starts, 2 * (count + lines));
      ends = Heap.grow(ends, starts.length);
    }
    byte[] text = bytes.array();
    int[] starts = this.starts;
    int notLf = lines > 0 && lineEnds[lines - 1] >= bytes.length() ? 1 : 0;
    int odd = 0;
    for (int line = 0; line < lines; line++) {
      int end = lineEnds[line];
      starts[count + line] = start;
      notLf |= text[end] ^ '\n';
      odd |= (text[start] - '!') | ((text[Math.max(end - 1, 0)] & 0xFF) - '!');
      start = end + 1;
    }
    if (notLf != 0 || (odd < 0 && !raw)) {
      return -1;
    }
    System.arraycopy(lineEnds, 0, ends, count, lines);
    count += lines;
    return start;
  }

  /** Adds a line that is no proper record, and so has no key. */
  void addBroken(int start, int end) {
    broken.set(count);
    add(start, end);
  }

  /** Adds a line a second time, after all others, for its other reading. */
  void addAgain(int record) {
    add(starts[record], ends[record]);
    again++;
  }

  boolean isAgain(int record) {
    return record >= count - again;
  }

  boolean isBroken(int record) {
    return broken.get(record);
  }

  /** Says that some bytes are no part of any record as it is written. */
  void markGap() {
    hasGaps = true;
  }

  void addBlank() {
    blanks++;
  }

  void addLines(int more) {
    lines += more;
  }
}
