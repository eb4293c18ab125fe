package org.urlonce.format;

import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeySteps;

/**
 * The layout of records that a method has taken out of their source, to hand them on. Each is
 * framed, so that it is read back as it was, whatever stands beside it.
 *
 * <pre>
 * record = length of the text; length of the trailer; text; trailer
 * </pre>
 *
 * The trailer is the line end and a zero, which keeps a CR apart from the next frame.
 *
 * @param original the layout that the records had, or null for finished keys
 */
public record Excerpt(@Nullable Layout original) implements Layout {
  /** For finished keys, which take no further steps. */
  public static final Excerpt KEYS = new Excerpt(null);

  /** Adds the frame of a key, which the key must follow. */
  public static Bytes addFrame(Slice key, Bytes out) {
    return out.addVarLong(key.length()).add(0);
  }

  /** Adds a record with its frame. */
  public static Bytes addRecord(Records records, int record, Bytes out) {
    Bytes bytes = records.bytes();
    int start = records.start(record);
    int end = records.end(record);
    int next =
        Lines.isEnd(bytes.array()[end]) ? Lines.after(bytes.array(), end, bytes.length()) : end;
    out.addVarLong(end - start).add(next - end + 1);
    return out.add(bytes.array(), start, next).add(0);
  }

  @Override
  public Format format() {
    return original == null ? Format.RAW : original.format();
  }

  @Override
  public @Nullable KeyFinder newKeyFinder(KeySteps steps) {
    return original == null ? null : original.newKeyFinder(steps);
  }

  @Override
  public Splitter newSplitter() {
    return new Splitter() {
      @Override
      public int cut(byte[] bytes, int length, int wanted, boolean last) {
        throw new UnsupportedOperationException("an excerpt is written in whole chunks");
      }

      @Override
      public int guessStart(byte[] bytes, int length, boolean last) {
        throw new UnsupportedOperationException("an excerpt is written in whole chunks");
      }

      @Override
      public void split(Records records) {
        records.clear();
        records.markGap();
        for (Slice rest = new Slice().set(records.bytes()); !rest.isEmpty(); ) {
          int length = rest.takeVarInt();
          int trailer = rest.takeVarInt();
          int end = rest.from + length;
          records.add(rest.from, end);
          rest.from = end + trailer;
        }
      }
    };
  }
}
