package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import org.urlonce.Format;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Writes a text as one cell of a table. */
public final class CellWriter {
  /** A spreadsheet treats a cell that starts with one of these characters as a formula. */
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private static final Table.Dialect TSV =
      new Table.Dialect(Format.TSV, (byte) '\t', Cells.NO_ESCAPE, false, false);

  private static final Table.Dialect CSV =
      new Table.Dialect(Format.CSV, (byte) ',', Cells.NO_ESCAPE, false, false);

  private CellWriter() {}

  /**
   * Appends a value as a cell of a CSV file with commas. If {@code isText} is set, a value that
   * looks like a formula gets an apostrophe in front.
   */
  public static void addCsv(Slice value, boolean isText, Bytes out) {
    if (isText && isGuarded(value)) {
      addKey(new Slice().set(new Bytes().add('\'').add(value)), CSV, out);
    } else if (isText || holds(value, ',', '"') || holds(value, '\n', '\r')) {
      addKey(value, CSV, out);
    } else {
      out.add(value);
    }
  }

  /** Adds a text as a cell of a TSV file. */
  public static Bytes addTsv(Slice text, Bytes out) {
    addKey(text, TSV, out);
    return out;
  }

  /** Appends a key as exactly one cell, which a spreadsheet will not take for a formula. */
  static void addKey(Slice key, Table.Dialect dialect, Bytes out) {
    boolean isCsv = dialect.format() == Format.CSV;
    if (key.isEmpty() && !isCsv && dialect.delimiter() == ' ') {
      // With spaces as separators, an empty cell would vanish.
      out.add('-');
    }
    // A spreadsheet takes the quotes off a cell of a TSV file too.
    if (!key.isEmpty()
        && (FORMULA_STARTS.indexOf(key.array[key.from]) >= 0
            || (!isCsv && key.array[key.from] == '"'))) {
      key = new Slice().set(new Bytes().add('\'').add(key));
    }
    if (isCsv
        && (holds(key, dialect.delimiter(), '"')
            || holds(key, '\n', '\r')
            || holds(key, dialect.escape(), '"'))) {
      addQuoted(key, dialect, out);
    } else if (holds(key, '\n', '\r') || holds(key, dialect.delimiter(), '\n')) {
      String separator = Character.toString(dialect.delimiter());
      String escape = "%" + HexFormat.of().withUpperCase().toHexDigits(dialect.delimiter());
      out.add(
          new String(KeyText.of(key.toArray()), ISO_8859_1)
              .replace(separator, escape)
              .getBytes(ISO_8859_1));
    } else {
      out.add(key);
    }
  }

  static void addQuoted(Slice text, Table.Dialect dialect, Bytes out) {
    out.add('"');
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
