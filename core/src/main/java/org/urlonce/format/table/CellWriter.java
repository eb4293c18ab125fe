package org.urlonce.format.table;

import java.io.IOException;
import org.apache.commons.io.function.IORunnable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.KeyEscapes;

/** Writes a text as one cell of a table. */
public final class CellWriter {
  /** A spreadsheet treats a cell that starts with one of these characters as a formula. */
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private static final Table.Dialect TSV =
      new Table.Dialect(Format.TSV, (byte) '\t', Cells.NO_ESCAPE, false, false);

  private static final Table.Dialect CSV =
      new Table.Dialect(Format.CSV, (byte) ',', Cells.NO_ESCAPE, false, false);

  private static final int PART_BYTES = 16 << 10;

  private CellWriter() {}

  /**
   * Appends a value as a cell of a CSV file with commas. If {@code isText} is set, a value that
   * looks like a formula gets an apostrophe in front.
   */
  public static void addCsv(Slice value, boolean isText, boolean isQuoted, Bytes out) {
    // A reader trims a cell before it looks for the apostrophe.
    Slice trimmed = new Slice().set(value).trim();
    boolean looksGuarded = isText && isGuarded(trimmed);
    add(
        looksGuarded ? trimmed : value,
        looksGuarded || (isText && isFormula(value, CSV)),
        isQuoted,
        CSV,
        out);
  }

  /**
   * Adds a text as a cell of a TSV file, and calls {@code flush} between the parts of a long one.
   */
  public static Bytes addTsv(Slice text, Bytes out, IORunnable flush) throws IOException {
    if (text.length() <= PART_BYTES) {
      addKey(text, TSV, out);
      return out;
    }
    KeyEscapes escapes = new KeyEscapes(text, '\t');
    addGuard(isFormula(text, TSV), out);
    for (int at = text.from; at < text.to; at += PART_BYTES) {
      escapes.add(at, Math.min(text.to, at + PART_BYTES), out);
      flush.run();
    }
    return out;
  }

  /** Appends a key as exactly one cell, which a spreadsheet will not take for a formula. */
  static void addKey(Slice key, Table.Dialect dialect, Bytes out) {
    if (key.isEmpty() && dialect.format() != Format.CSV && dialect.delimiter() == ' ') {
      // With spaces as separators, an empty cell would vanish.
      out.add('-');
    }
    add(key, isFormula(key, dialect), false, dialect, out);
  }

  private static void add(
      Slice text, boolean guards, boolean isQuoted, Table.Dialect dialect, Bytes out) {
    boolean hasBreak = holds(text, '\n', '\r') || text.find(dialect.delimiter()) < text.to;
    if (dialect.format() == Format.CSV
        && (isQuoted || hasBreak || holds(text, dialect.escape(), '"'))) {
      addQuoted(text, guards, dialect, out);
    } else if (hasBreak) {
      new KeyEscapes(text, dialect.delimiter()).add(text.from, text.to, addGuard(guards, out));
    } else {
      addGuard(guards, out).add(text);
    }
  }

  /** A spreadsheet takes the quotes off a cell of a TSV file too, so a quote may hide a formula. */
  private static boolean isFormula(Slice text, Table.Dialect dialect) {
    return !text.isEmpty()
        && (FORMULA_STARTS.indexOf(text.array[text.from]) >= 0
            || (dialect.format() != Format.CSV && text.array[text.from] == '"'));
  }

  private static Bytes addGuard(boolean guards, Bytes out) {
    return guards ? out.add('\'') : out;
  }

  static void addQuoted(Slice text, boolean guards, Table.Dialect dialect, Bytes out) {
    addGuard(guards, out.add('"'));
    for (int at = text.from; at < text.to; at++) {
      byte c = text.array[at];
      (c == '"' || c == dialect.escape() ? out.add(dialect.escape()) : out).add(c);
    }
    out.add('"');
  }

  private static boolean holds(Slice text, int one, int other) {
    return Words.find(text.array, text.from, text.to, one, other) < text.to;
  }

  /**
   * Whether a text is one or more apostrophes followed by the start of a formula. If {@link
   * #addCsv} wrote such a text, it added the first apostrophe as a guard.
   */
  static boolean isGuarded(Slice text) {
    int at = text.from;
    while (at < text.to && text.array[at] == '\'') {
      at++;
    }
    return at > text.from && at < text.to && FORMULA_STARTS.indexOf(text.array[at]) >= 0;
  }
}
