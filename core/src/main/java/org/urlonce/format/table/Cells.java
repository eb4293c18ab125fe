package org.urlonce.format.table;

import java.util.ArrayList;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Lines;

/** A cursor over the cells of one row. */
final class Cells {
  /** What a quote at the start of a cell does. */
  enum Quotes {
    /** The quote is an ordinary character. */
    LITERAL,
    /** Quotes around a cell are removed, but a separator between them still ends the cell. */
    WRAP,
    /** Quotes protect separators and line ends, as RFC 4180 says. */
    PROTECT
  }

  /** The separator of a table with one column, whose commas are all part of the value. */
  static final byte NO_DELIMITER = '\n';

  /** The escape of RFC 4180, where only a quote protects a quote. */
  static final byte NO_ESCAPE = '"';

  /**
   * The most cells that {@link #values} returns, which is more than any spreadsheet has in a row.
   */
  static final int MOST_VALUES = 1 << 16;

  private final byte delimiter;
  private final Quotes quotes;
  private final byte escape;
  private final Slice rest = new Slice();
  private final Slice cell = new Slice();
  private final Slice value = new Slice();
  private final Bytes unquoted = new Bytes();
  private boolean more;
  private boolean strayQuote;
  private boolean escapedDelimiter;

  /** Whether consecutive separators count as one, and those at a row's ends are ignored. */
  private final boolean isPadded;

  Cells(byte delimiter, Quotes quotes, byte escape) {
    this.isPadded = delimiter == ' ' && quotes != Quotes.PROTECT;
    this.delimiter = delimiter;
    this.quotes = quotes;
    this.escape = escape;
  }

  void start(byte[] bytes, int from, int to) {
    rest.set(bytes, from, to);
    if (isPadded) {
      rest.trim();
    }
    more = true;
    strayQuote = false;
    escapedDelimiter = false;
  }

  /** Moves to the next cell, if there is one. */
  boolean next() {
    if (!more) {
      return false;
    }
    int start = rest.from;
    int end = nextDelimiter(quotes == Quotes.PROTECT ? afterQuoted(start) : start);
    cell.set(rest.array, start, end);
    more = end < rest.to;
    rest.from = end + 1;
    while (isPadded && more && rest.array[rest.from] == ' ') {
      rest.from++;
    }
    return true;
  }

  /**
   * Whether a quoted cell so far in this row has text after its closing quote, or is never closed.
   */
  boolean sawStrayQuote() {
    return strayQuote;
  }

  /** How many cells would follow the current cell if it reached to the last quote in the row. */
  int countAfterLastQuote() {
    int count = 0;
    int at = rest.to - 1;
    for (; rest.array[at] != '"'; at--) {
      count += rest.array[at] == delimiter ? 1 : 0;
    }
    return at == afterPadding(cell.from) ? 0 : count;
  }

  /** Whether a separator of this row so far was escaped outside quotes. */
  boolean sawEscapedDelimiter() {
    return escapedDelimiter;
  }

  /** Points the slice at the cell's value: in the row if it can, else in {@code scratch}. */
  Slice value(Slice into, Bytes scratch) {
    into.set(cell).trim();
    byte[] bytes = into.array;
    // A cell that only starts with a quote is taken as it stands, so that it equals no other.
    boolean quoted =
        quotes != Quotes.LITERAL
            && into.length() >= 2
            && bytes[into.from] == '"'
            && bytes[into.to - 1] == '"';
    if (quoted) {
      into.set(bytes, into.from + 1, into.to - 1);
    }
    if ((quoted || escape != NO_ESCAPE)
        && Words.find(bytes, into.from, into.to, '"', escape) < into.to) {
      into.set(unescape(into, quoted, scratch.clear()));
    }
    return into.trim();
  }

  boolean isQuoted() {
    return !cell.isEmpty() && cell.array[cell.from] == '"';
  }

  boolean isFilled() {
    return !value(value, unquoted).isEmpty();
  }

  /** Whether a row holds nothing but separators, spaces and empty quotes. */
  boolean areEmpty(byte[] bytes, int from, int to) {
    if (from < to && bytes[from] > '"' && bytes[from] != delimiter) {
      return false;
    }
    for (start(bytes, from, to); next(); ) {
      if (isFilled()) {
        return false;
      }
    }
    return true;
  }

  /** The values of a row, as text. */
  List<String> values(byte[] bytes, int from, int to) {
    List<String> values = new ArrayList<>();
    for (start(bytes, from, to); values.size() < MOST_VALUES && next(); ) {
      value(value, unquoted);
      value.to = Math.min(value.to, value.from + 1024);
      values.add(value.toString());
    }
    return values;
  }

  /**
   * Removes the escapes from a value. Outside quotes, MySQL doubles an escape character and Spark
   * does not. A doubled one is therefore kept there, so that distinct values stay distinct.
   */
  private Bytes unescape(Slice text, boolean quoted, Bytes out) {
    out.ensure(text.length());
    for (int at = text.from; at < text.to; at++) {
      byte c = text.array[at];
      int next = at + 1 < text.to ? text.array[at + 1] : 0;
      boolean protects =
          c == '"'
              ? quoted && next == '"'
              : c == escape
                  && (next == '"'
                      || next == escape
                      || next == delimiter
                      || Lines.isEnd((byte) next));
      if (protects && !quoted && next == escape) {
        out.add(c);
      }
      out.add(protects ? text.array[++at] : c);
    }
    return out;
  }

  private int nextDelimiter(int at) {
    byte[] bytes = rest.array;
    byte stop = escape == NO_ESCAPE ? delimiter : escape;
    while ((at = Words.find(bytes, at, rest.to, delimiter, stop)) < rest.to
        && bytes[at] != delimiter) {
      escapedDelimiter |= at + 1 < rest.to && bytes[at + 1] == delimiter;
      at = Math.min(at + 2, rest.to);
    }
    return at;
  }

  /** Where the quoted part of a cell ends, or the cell's start if it has none. */
  private int afterQuoted(int start) {
    byte[] bytes = rest.array;
    int at = afterPadding(start);
    if (at == rest.to || bytes[at] != '"') {
      return start;
    }
    for (at++;
        (at = Words.find(bytes, at, rest.to, '"', escape)) < rest.to;
        at = Math.min(at + 2, rest.to)) {
      if (bytes[at] == '"' && (at + 1 == rest.to || bytes[at + 1] != '"')) {
        at = afterPadding(at + 1);
        strayQuote |= at < rest.to && bytes[at] != delimiter;
        return at;
      }
    }
    strayQuote = true;
    return at;
  }

  private int afterPadding(int at) {
    while (at < rest.to
        && rest.array[at] != delimiter
        && (rest.array[at] == ' ' || rest.array[at] == '\t')) {
      at++;
    }
    return at;
  }
}
