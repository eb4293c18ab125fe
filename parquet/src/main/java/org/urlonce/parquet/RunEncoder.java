package org.urlonce.parquet;

import java.util.Arrays;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Writes what a {@link RunDecoder} reads. A run of one number starts only where a group of eight
 * does.
 */
final class RunEncoder {
  private static final int GROUP = 8;

  /** With more groups, the head of a packed run would take a second byte. */
  private static final int MOST_GROUPS = 63;

  private final int width;
  private final Bytes out = new Bytes();
  private final int[] group = new int[GROUP];
  private int filled;

  /** The run of one number that comes before the open group, and is not written yet. */
  private int repeated;

  private int repeats;

  /** The groups of the packed run that is open, and where its head is. */
  private int packedGroups;

  private int packedHead;

  RunEncoder(int width) {
    this.width = width;
  }

  /** The bits that it takes to write the numbers from 0 to {@code greatest}. */
  static int widthFor(int greatest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
  }

  int width() {
    return width;
  }

  void add(int number) {
    group[filled++] = number;
    if (filled == GROUP) {
      endGroup();
    }
  }

  void addRepeated(int number, int count) {
    while (count > 0) {
      int whole = filled == 0 && repeats > 0 && repeated == number ? count / GROUP * GROUP : 0;
      repeats += whole;
      count -= whole;
      if (count > 0) {
        add(number);
        count--;
      }
    }
  }

  /** Ends the runs, and starts again. The bytes are valid until the next number is added. */
  Slice finish() {
    if (filled > 0) {
      Arrays.fill(group, filled, GROUP, group[0]);
      endGroup();
    }
    endRepeats();
    packedGroups = 0;
    Slice runs = new Slice().set(out);
    out.clear();
    return runs;
  }

  private void endGroup() {
    int differences = 0;
    for (int number : group) {
      differences |= number ^ group[0];
    }
    if (differences != 0 || repeated != group[0]) {
      endRepeats();
    }
    if (differences == 0) {
      repeated = group[0];
      repeats += filled;
      packedGroups = 0;
    } else {
      pack();
    }
    filled = 0;
  }

  private void endRepeats() {
    if (repeats > 0) {
      out.addVarLong(2L * repeats).addInt(repeated);
      out.setLength(out.length() - (Integer.SIZE - width) / Byte.SIZE);
      repeats = 0;
    }
  }

  private void pack() {
    if (packedGroups % MOST_GROUPS == 0) {
      packedGroups = 0;
      packedHead = out.length();
      out.add(0);
    }
    out.ensure(width + Long.BYTES);
    byte[] array = out.array();
    array[packedHead] = (byte) (2 * ++packedGroups + 1);
    int at = out.length();
    long word = 0;
    int bits = 0;
    for (int number : group) {
      word |= Integer.toUnsignedLong(number) << bits;
      Words.setLong(array, at, word);
      bits += width;
      at += bits >>> 3;
      word >>>= bits & -Byte.SIZE;
      bits &= Byte.SIZE - 1;
    }
    out.setLength(at);
  }
}
