package org.urlonce.format;

import java.util.ArrayList;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** A cursor over the cells of one row. */
final class Cells {
  /** What a quote at the start of a cell does. */
  enum Quotes {
    /** Nothing. */
    LITERAL,
    /** It is taken off a cell that it wraps, but protects no separator. */
    WRAP,
    /** What RFC 4180 says. */
    PROTECT
  }

  /** The separator of a table with one column, whose commas are all part of the value. */
  static final byte NO_DELIMITER = '\n';

  private final byte delimiter;
  private final Quotes quotes;
  private final Slice rest = new Slice();
  private final Slice cell = new Slice();
  private final Slice value = new Slice();
  private final Bytes unquoted = new Bytes();
  private boolean more;

  Cells(byte delimiter, Quotes quotes) {
    this.delimiter = delimiter;
    this.quotes = quotes;
  }

  void start(byte[] bytes, int from, int to) {
    rest.set(bytes, from, to);
    more = true;
  }

  /** Moves to the next cell, if there is one. */
  boolean next() {
    if (!more) {
      return false;
    }
    int start = rest.from;
    if (quotes == Quotes.PROTECT) {
      skipQuoted();
    }
    int end = rest.find(delimiter);
    cell.set(rest.array, start, end).trim();
    more = end < rest.to;
    rest.from = end + 1;
    return true;
  }

  /** Points the slice at the cell's value: in the row if it can, else in {@code scratch}. */
  Slice value(Slice into, Bytes scratch) {
    into.set(cell);
    byte[] bytes = cell.array;
    // A cell that only starts with a quote is taken as it stands, so that it equals no other.
    if (quotes == Quotes.LITERAL
        || cell.length() < 2
        || bytes[cell.from] != '"'
        || bytes[cell.to - 1] != '"') {
      return into;
    }
    into.set(bytes, cell.from + 1, cell.to - 1);
    if (into.find('"') < into.to) {
      scratch.clear().ensure(into.length());
      for (int at = into.from; at < into.to; at++) {
        scratch.add(bytes[at]);
        at += bytes[at] == '"' && bytes[at + 1] == '"' ? 1 : 0;
      }
      into.set(scratch);
    }
    return into.trim();
  }

  /** Whether a row holds nothing but separators, spaces and empty quotes. */
  boolean areEmpty(byte[] bytes, int from, int to) {
    if (from < to && bytes[from] > '"' && bytes[from] != delimiter) {
      return false;
    }
    for (start(bytes, from, to); next(); ) {
      if (!value(value, unquoted).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The values of a row, as text. A row with more cells than any spreadsheet is cut short. */
  List<String> values(byte[] bytes, int from, int to) {
    List<String> values = new ArrayList<>();
    for (start(bytes, from, to); values.size() < 1 << 16 && next(); ) {
      value(value, unquoted);
      value.to = Math.min(value.to, value.from + 1024);
      values.add(value.toString());
    }
    return values;
  }

  private void skipQuoted() {
    byte[] bytes = rest.array;
    int at = rest.from;
    while (at < rest.to && bytes[at] != delimiter && (bytes[at] == ' ' || bytes[at] == '\t')) {
      at++;
    }
    while (at < rest.to && bytes[at] == '"') {
      rest.from = at + 1;
      at = Math.min(rest.to, rest.find('"') + 1);
      rest.from = at;
    }
  }
}
