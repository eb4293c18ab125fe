package org.urlonce.format;

import java.util.BitSet;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** A buffer of whole records, and where each of them is. */
public final class Records {
  /** Bytes that the buffer must have past its content, so that a scan can read whole blocks. */
  public static final int PADDING = 64;

  private static final int UNUSUAL = 255;

  private final Bytes bytes;

  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int count;
  private int again;
  private int blanks;
  private int lines;
  private boolean hasGaps;

  public Records() {
    this(new Bytes());
  }

  /** Records that lie in a buffer. */
  public Records(Bytes bytes) {
    this.bytes = bytes;
  }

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

    for (int record = removed.nextClearBit(0);
        record < count;
        record = removed.nextClearBit(record + 1), kept++) {
      starts[kept] = starts[record];
      ends[kept] = ends[record];
    }
    hasGaps |= kept < count;
    count = kept;
  }

  /**
   * Appends the bounds and counts that the splitter found, in about one byte for each record.
   *
   * <pre>
   * record = its length, if the gap before it is the same as before the previous record
   *        | 255, the gap before it, its length
   * </pre>
   */
  public Bytes writeBounds(Bytes out) {
    out.addVarLong(count).addVarLong(again).addVarLong(blanks).addVarLong(lines);
    out.add(hasGaps ? 1 : 0);
    for (int record = 0, end = 0; record < count; end = ends[record - 1]) {
      int gap = starts[record] - end;
      out.add(UNUSUAL).addVarLong(Integer.toUnsignedLong(gap));
      out.addVarLong(ends[record] - starts[record]);
      record = writeUsual(record + 1, gap, out);
    }
    return out;
  }

  /** Restores what {@link #writeBounds} wrote, so that the same bytes need not be split again. */
  public void readBounds(Slice in) {
    count = in.takeVarInt();
    again = in.takeVarInt();
    blanks = in.takeVarInt();
    lines = in.takeVarInt();
    hasGaps = in.takeVarInt() != 0;

    makeRoom(count);
    for (int record = 0, end = 0; record < count; end = ends[record - 1]) {
      in.from++;
      int gap = in.takeVarInt();
      starts[record] = end + gap;
      ends[record] = end + gap + in.takeVarInt();
      record = readUsual(record + 1, gap, in);
    }
  }

  /**
   * Writes one byte for each record that is short and follows the same {@code gap}. Returns the
   * index of the first record that does not fit this form.
   */
  private int writeUsual(int first, int gap, Bytes out) {
    out.ensure(count - first);
    byte[] array = out.array();
    int shift = out.length() - first;
    int record = first;
    for (; record < count; record++) {
      int length = ends[record] - starts[record];
      if (length >= UNUSUAL || starts[record] - ends[record - 1] != gap) {
        break;
      }
      array[shift + record] = (byte) length;
    }
    out.setLength(shift + record);
    return record;
  }

  private int readUsual(int first, int gap, Slice in) {
    byte[] array = in.array;
    int shift = in.from - first;
    int record = first;
    for (int end = ends[first - 1]; record < count; record++) {
      int length = array[shift + record] & 0xFF;
      if (length == UNUSUAL) {
        break;
      }
      starts[record] = end + gap;
      end += gap + length;
      ends[record] = end;
    }
    in.from = shift + record;
    return record;
  }

  private void makeRoom(int records) {
    if (records > starts.length) {
      starts = Heap.grow(starts, 2 * records);
      ends = Heap.grow(ends, starts.length);
    }
  }

  public void clear() {
    count = 0;
    again = 0;
    blanks = 0;
    lines = 0;
    hasGaps = false;
  }

  public void add(int start, int end) {
    makeRoom(count + 1);
    starts[count] = start;
    ends[count++] = end;
  }

  /**
   * The fast path: adds all the lines that end at {@code lineEnds}, or none of them. Each line must
   * end in LF. Unless {@code raw} is set, no line may be empty or look as if it needs white space
   * or a byte-order mark trimmed. Returns where the next line starts, or -1 if the lines do not
   * qualify.
   */
  int addPlainLines(int start, int[] lineEnds, int lines, boolean raw) {
    makeRoom(count + lines);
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

  /** Adds a line again after all other records, because it can be read as two different keys. */
  void addAgain(int start, int end) {
    add(start, end);
    again++;
  }

  boolean isAgain(int record) {
    return record >= count - again;
  }

  /** Notes that the buffer has bytes that are not written with any record. */
  public void markGap() {
    hasGaps = true;
  }

  public void addBlank() {
    blanks++;
  }

  public void addLines(int more) {
    lines += more;
  }
}
