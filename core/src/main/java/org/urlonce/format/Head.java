package org.urlonce.format;

import java.io.Serializable;

/**
 * What the start of an input says about the rest.
 *
 * @param layout how to read its records
 * @param length the bytes before the first record
 * @param lines the lines among them
 * @param blanks the blank lines among them
 */
public record Head(Layout layout, int length, int lines, int blanks) implements Serializable {
  /** The head of an input that starts with its first record. */
  public Head(Layout layout) {
    this(layout, 0, 0, 0);
  }

  /** The head that ends at this offset, and of whose lines so many are not blank. */
  public static Head after(Layout layout, Start start, int length, int filledLines) {
    int lines = Lines.count(start.bytes().array(), 0, length);
    return new Head(layout, length, lines, Math.max(0, lines - filledLines));
  }
}
