package org.urlonce.format;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the start of an input says about the rest.
 *
 * @param layout how to read its records
 * @param length the bytes before the first record
 * @param lines the lines among them
 * @param blanks the blank lines among them
 * @param extractor what makes the text that all this is about, or null if the input is that text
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

  /** Whether its records are not the input's own text, or only parts of that. */
  public boolean isConverted() {
    return extractor != null || layout.picksUrls();
  }

  /** The head that ends at this offset, and of whose lines so many are not blank. */
  public static Head after(Layout layout, Start start, int length, int filledLines) {
    int lines = Lines.count(start.bytes().array(), 0, length);
    return new Head(layout, length, lines, Math.max(0, lines - filledLines), null);
  }
}
