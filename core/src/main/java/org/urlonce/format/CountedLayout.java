package org.urlonce.format;

import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeySteps;

/**
 * The layout in which a method that has run out of memory passes its state to the next method. The
 * state is either keys or the records that survive so far, each with its key's count and marks.
 *
 * <pre>
 * frame = length of the text, length of the trailer, text, trailer
 * trailer = the line end if the text has one, 0, count, marks
 * </pre>
 *
 * @param original the layout that the records had, or null for finished keys
 */
public record CountedLayout(@Nullable Layout original) implements Layout {
  /** For finished keys, which take no further steps. */
  public static final CountedLayout KEYS = new CountedLayout(null);

  /** Points a slice at the count and marks of a record. */
  public static Slice stateOf(Records records, int record, Slice into) {
    byte[] bytes = records.bytes().array();
    int at = records.end(record);
    while (bytes[at] != 0) {
      at++;
    }
    return into.set(bytes, at + 1, records.bytes().length());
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
        throw new UnsupportedOperationException("counted records are written in whole chunks");
      }

      @Override
      public int guessStart(byte[] bytes, int length, boolean last) {
        throw new UnsupportedOperationException("counted records are written in whole chunks");
      }

      @Override
      public void split(Records records) {
        records.clear();
        records.markGap();
        for (Slice rest = new Slice().set(records.bytes()); !rest.isEmpty(); ) {
          int length = rest.takeVarInt();
          int trailer = rest.takeVarInt();
          records.add(rest.from, rest.from + length);
          rest.from += length + trailer;
        }
      }
    };
  }
}
