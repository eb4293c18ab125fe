package org.urlonce.format.columns;

import java.util.List;
import org.jspecify.annotations.Nullable;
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
 * frame = the length of the rest (4 bytes), the row's number, the values
 * value = 0 for null
 *       | 1, the kind of a ranking value, its two longs
 *       | 2 plus the length of a text, the text
 * </pre>
 */
public final class RowFrames implements Splitter {
  private static final int NULL = 0;
  private static final int RANK = 1;
  private static final int TEXT = 2;
  private static final List<Value.Kind> KINDS = List.of(Value.Kind.NUMBER, Value.Kind.TIME);

  /** Starts a row's frame, and returns the frame's offset. */
  public static int begin(long row, Bytes out) {
    int start = out.length();
    out.addInt(0).addVarLong(row);
    return start;
  }

  public static void addNull(Bytes out) {
    out.add(NULL);
  }

  public static void addText(Slice text, Bytes out) {
    out.addVarLong(TEXT + (long) text.length()).add(text);
  }

  public static void addRank(Value.Kind kind, Value value, Bytes out) {
    out.add(RANK).add(KINDS.indexOf(kind)).addSortable(value.high).addSortable(value.low);
  }

  /** Ends the frame that starts here. */
  public static void end(int start, Bytes out) {
    Words.setInt(out.array(), start, out.length() - start - Integer.BYTES);
  }

  /** The number of the row that a record stands for. */
  public static long row(Slice record) {
    return record.takeVarLong();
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

  /** Takes the values out of frames of these columns, for one thread. */
  static final class Reader implements Values {
    private final List<String> columns;
    private final Slice rest = new Slice();

    /** The offset of the last row's binary rank, or -1 if the rank is stored as text. */
    private int rank;

    Reader(List<String> columns) {
      this.columns = columns;
    }

    @Override
    public void find(Slice record, Field[] fields) {
      row(rest.set(record));
      for (Field field : fields) {
        int tag = rest.takeVarInt();
        int length = tag == RANK ? 1 + 2 * Long.BYTES : Math.max(0, tag - TEXT);
        rank = tag == RANK ? rest.from : -1;
        field.set(rest.array, rest.from, rest.from + length);
        field.state = tag == NULL ? Field.State.NULL : field.state;
        rest.from += length;
      }
    }

    @Override
    public Value.@Nullable Kind readRank(Field field, Value into) {
      if (rank < 0) {
        return into.read(field.value);
      }
      into.high = Long.reverseBytes(Words.getLong(rest.array, rank + 1));
      into.low = Long.reverseBytes(Words.getLong(rest.array, rank + 1 + Long.BYTES));
      // A binary rank has no text that a message could show.
      field.value.clear();
      return KINDS.get(rest.array[rank]);
    }

    @Override
    public List<String> names(Slice record) {
      return columns;
    }
  }
}
