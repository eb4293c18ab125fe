package org.urlonce.format.columns;

import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Field;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;
import org.urlonce.format.Values;
import org.urlonce.key.Value;

/**
 * The records of a file that stores columns: each row's number, by which it is found again to be
 * copied, and its values in the columns that are read.
 *
 * <pre>
 * frame = the length of the rest (4 bytes), the row's number (4), the values
 * value = 0 for null
 *       | 1, a packed number or time that ranks the row
 *       | 2, the length of a number's text, that text
 *       | 3 plus the length of a text, the text
 * </pre>
 */
public final class RowFrames implements Splitter {
  /** What a frame usually has before its values. */
  static final int USUAL_HEAD_BYTES = 8;

  private static final int NULL = 0;
  private static final int RANK = 1;
  private static final int NUMBER = 2;
  private static final int TEXT = 3;

  /**
   * Starts a row's frame, and returns the frame's offset. A number that is too large for copying is
   * cut down.
   */
  public static int begin(long row, Bytes out) {
    int start = out.length();
    out.addInt(0).addInt((int) Math.min(row, Integer.MAX_VALUE));
    return start;
  }

  public static void addNull(Bytes out) {
    out.add(NULL);
  }

  public static void addText(Slice text, Bytes out) {
    out.addVarLong(TEXT + (long) text.length()).add(text);
  }

  public static void addRank(Value.Kind kind, Value value, Bytes out) {
    value.pack(kind, out.add(RANK));
  }

  /** Adds the text of a value that the file stores as no text, such as a number. */
  public static void addNumber(Slice text, Bytes out) {
    out.add(NUMBER).addSized(text);
  }

  /** Ends the frame that starts here. */
  public static void end(int start, Bytes out) {
    Words.setInt(out.array(), start, out.length() - start - Integer.BYTES);
  }

  /** The number of the row that a record stands for. */
  public static long row(Slice record) {
    return record.takeInt();
  }

  /** How many frames end between the starts of two records. */
  static int count(byte[] frames, int from, int to) {
    int count = 0;
    for (int at = Math.max(0, from - Integer.BYTES);
        at + Integer.BYTES < to;
        at = next(frames, at)) {
      count++;
    }
    return count;
  }

  @Override
  public int cut(byte[] bytes, int length, int wanted, boolean last) {
    int cut = 0;
    while (cut + Integer.BYTES <= length
        && next(bytes, cut) <= (cut == 0 ? length : Math.min(length, wanted))) {
      cut = next(bytes, cut);
    }
    return cut;
  }

  @Override
  public int guessStart(byte[] bytes, int length, boolean last) {
    throw new UnsupportedOperationException("frames are read from their start");
  }

  @Override
  public void split(Records records) {
    byte[] bytes = records.bytes().array();
    records.clear();
    records.markGap();
    for (int at = 0; at < records.bytes().length(); at = next(bytes, at)) {
      records.add(at + Integer.BYTES, next(bytes, at));
    }
    records.addLines(records.count());
  }

  private static int next(byte[] frames, int at) {
    return at + Integer.BYTES + Words.getInt(frames, at);
  }

  /** Takes the values out of frames, for one thread. */
  static final class Reader implements Values {
    private final List<String> names;
    private final boolean[] isMissing;

    /** For these columns of a file with these names. A frame has no value for a missing column. */
    Reader(List<ColumnFormat.Wanted> columns, List<String> names) {
      this.names = names;
      this.isMissing = new boolean[columns.size()];
      for (int i = 0; i < isMissing.length; i++) {
        isMissing[i] = columns.get(i).isMissing();
      }
    }

    @Override
    public void find(Slice record, Field[] fields) {
      Slice rest = new Slice().set(record.array, record.from + Integer.BYTES, record.to);
      for (int i = 0; i < fields.length; i++) {
        int tag = isMissing[i] ? NULL : rest.takeVarInt();
        if (tag == NULL) {
          fields[i].clear(isMissing[i] ? Field.State.MISSING : Field.State.NULL);
          continue;
        }
        int length =
            tag >= TEXT ? tag - TEXT : tag == RANK ? Value.PACKED_BYTES : rest.takeVarInt();
        fields[i].set(rest.array, rest.from, rest.from + length);
        fields[i].type =
            tag >= TEXT ? Field.Type.TEXT : tag == RANK ? Field.Type.PACKED : Field.Type.NUMBER;
        rest.from += length;
      }
    }

    @Override
    public List<String> names(Slice record) {
      return names;
    }
  }
}
