package org.urlonce.format;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.KeySteps;

/**
 * What the other packages know of reading a format: how to find one input's records and keys.
 * Writing them is the job of a {@link Rendering}. The input's first lines tell which layout it has:
 * see {@link Head}.
 */
public interface Layout extends Serializable {
  Format format();

  /** The layout of a plain file, in which each line is a record. */
  static Layout ofLines() {
    return new Plain(Format.LINES);
  }

  /** Whether its records are the URLs in a text, and the rest is left out. */
  default boolean picksUrls() {
    return false;
  }

  /** Makes a reader of the cells or other texts in a record, for one thread. */
  default Texts newTexts() {
    return (record, visitor) -> visitor.accept(record);
  }

  /** About how much memory this layout takes, if that grows with the input's header. */
  default long heldBytes() {
    return 0;
  }

  Splitter newSplitter();

  /** A finder of keys, or null if each record's text is its key. */
  @Nullable KeyFinder newKeyFinder(KeySteps steps);

  /** Whether a record is a line and nothing more. It is then written with LF. */
  default boolean isPlain() {
    return format().isPlain();
  }

  /** Whether a record can be found from any offset, and read without those before it. */
  default boolean splitsAnywhere() {
    return true;
  }

  /** The line end of the first record. */
  default String lineEnd() {
    return "\n";
  }

  /** The line end to append to a text whose final byte is {@code last}, or "" if it needs none. */
  default String endAfter(byte last) {
    return last == '\n' || (last == '\r' && format() != Format.RAW) ? "" : lineEnd();
  }

  /** The start of the message about a record that is too long. */
  default String tooLong() {
    return "the line is";
  }

  /** What a message calls a line of the text. */
  default String lineName() {
    return "line";
  }

  /**
   * How many lines, in the sense of {@link #lineName}, end between two offsets in a buffer of
   * records. Each offset must be the start of the buffer or of a record.
   */
  default int linesBetween(byte[] records, int from, int to) {
    return Lines.count(records, from, to);
  }

  /**
   * Whether the input has neither a header nor a record, and so says nothing about other inputs.
   */
  default boolean isEmpty() {
    return false;
  }

  /** The layout of an output that holds records of both this layout and {@code other}. */
  default Layout join(Layout other) throws MismatchException {
    return this;
  }

  /** The columns or fields of a file that starts with this record. */
  default List<String> names(Slice record) {
    return List.of();
  }

  /** How its records are written. */
  default Rendering rendering() {
    return Rendering.LINES;
  }

  /** The {@code lines} and {@code raw} formats. */
  record Plain(Format format) implements Layout {
    @Override
    public Splitter newSplitter() {
      return new LineSplitter(format, null);
    }

    @Override
    public int linesBetween(byte[] records, int from, int to) {
      if (format != Format.RAW) {
        return Lines.count(records, from, to);
      }
      int ends = 0;
      for (int at = from; (at = Words.find(records, at, to, '\n', '\n') + 1) <= to; ) {
        ends++;
      }
      return ends;
    }

    @Override
    public @Nullable KeyFinder newKeyFinder(KeySteps steps) {
      return steps.isIdle()
          ? null
          : (records, record, key) -> steps.ofLine(records.text(record, key));
    }
  }
}
