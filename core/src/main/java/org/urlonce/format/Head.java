package org.urlonce.format;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the start of an input says about the rest.
 *
 * @param layout how to read its records
 * @param length the number of bytes before the first record
 * @param lines the number of lines before the first record
 * @param blanks how many of those lines are blank
 * @param extractor converts the input to the text that this head describes, or is null if the input
 *     is read as it is
 */
public record Head(Layout layout, int length, int lines, int blanks, @Nullable Extractor extractor)
    implements Serializable {
  /** The head of an input that starts with its first record. */
  public Head(Layout layout) {
    this(layout, 0, 0, 0, null);
  }

  /** The same head, of a text that an extractor makes. */
  public Head madeBy(Extractor maker) {
    return new Head(layout, length, lines, blanks, maker);
  }

  /** Whether the records come from an extractor, or are URLs picked out of the input's text. */
  public boolean isConverted() {
    return extractor != null || layout.picksUrls();
  }

  /**
   * The head that takes the first {@code length} bytes, with {@code filledLines} non-blank lines.
   */
  public static Head after(Layout layout, Prefix start, int length, int filledLines) {
    int lines = Lines.count(start.bytes().array(), 0, length);
    return new Head(layout, length, lines, Math.max(0, lines - filledLines), null);
  }
}
