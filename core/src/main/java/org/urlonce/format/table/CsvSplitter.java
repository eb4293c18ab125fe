package org.urlonce.format.table;

import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;

/**
 * Splits RFC 4180 rows. As in spreadsheets, a quote matters only at the start of a field.
 *
 * <p>A quote counts as unclosed if the input ends first. It also does if the next quote is on a
 * later line and has more text after it, because that quote opens some other field. The row then
 * ends with the line that has the unclosed quote.
 */
final class CsvSplitter implements Splitter {
  /** Returned for a row that is not all there yet. */
  static final int INCOMPLETE = -1;

  private static final int UNCLOSED = -2;

  /**
   * How far {@code --lenient} looks for a closing quote. It is below the record limit at any {@code
   * --memory}, so that the result doesn't depend on the memory.
   */
  private static final int HORIZON = 4 << 20;

  private final Table.Dialect dialect;
  private final byte delimiter;
  private final byte escape;
  private final boolean lenient;
  private final Cells cells;

  /** Where the last row's unclosed quote is, or -1. */
  private int unclosed;

  private boolean spansLines;

  CsvSplitter(Table.Dialect dialect, boolean lenient) {
    this.dialect = dialect;
    this.cells = dialect.cells();
    this.delimiter = dialect.delimiter();
    this.escape = dialect.escape();
    this.lenient = lenient;
  }

  @Override
  public int cut(byte[] bytes, int length, int wanted, boolean last) {
    int cut = 0;
    for (int end; cut < length && (end = rowEnd(bytes, cut, length, last)) != INCOMPLETE; ) {
      int next = Lines.after(bytes, end, length);
      if (next > wanted) {
        return cut > 0 ? cut : next;
      }
      cut = next;
    }
    return cut;
  }

  /**
   * Guesses that a row starts at the next line. If the next quote looks like a closing quote, that
   * line began inside a quoted field, and the guess moves to the following row.
   */
  @Override
  public int guessStart(byte[] bytes, int length, boolean last) {
    int start = startAfter(bytes, Lines.end(bytes, 0, length), length, last);
    int quote = start == 0 ? length : Words.find(bytes, start, length, '"', '"');
    while (quote + 1 < length && (bytes[quote + 1] == '"' || bytes[quote - 1] == escape)) {
      quote = Words.find(bytes, quote + (bytes[quote + 1] == '"' ? 2 : 1), length, '"', '"');
    }
    boolean closes =
        quote + 1 < length
            && !Lines.isEnd(bytes[quote - 1])
            && bytes[quote - 1] != delimiter
            && (bytes[quote + 1] == delimiter || Lines.isEnd(bytes[quote + 1]));
    int end = closes ? rowEnd(bytes, quote + 1, length, false) : INCOMPLETE;
    return end == INCOMPLETE ? start : Lines.after(bytes, end, length);
  }

  @Override
  public boolean guesses() {
    return true;
  }

  @Override
  public int endFrom(byte[] bytes, int length, int wanted, boolean last) {
    int start = 0;
    while (start < wanted) {
      int end = rowEnd(bytes, start, length, last);
      if (end == INCOMPLETE) {
        return 0;
      }
      start = Lines.after(bytes, end, length);
    }
    return start;
  }

  @Override
  public void split(Records records) throws BadRecordException {
    records.clear();
    byte[] bytes = records.bytes().array();
    int length = records.bytes().length();
    for (int start = 0, end; start < length; start = Lines.after(bytes, end, length)) {
      end = rowEnd(bytes, start, length, true);
      if (Lines.afterMark(bytes, start, end) > start) {
        start = Lines.afterMark(bytes, start, end);
        records.markGap();
      }
      records.addLines(1 + (spansLines ? Lines.count(bytes, start, end) : 0));
      if (unclosed >= 0 && !lenient) {
        throw BadRecordException.ofOne(
            unclosed,
            "a quote is not closed"
                + TableValues.escapeHint(new Slice().set(bytes, start, end), dialect));
      } else if (unclosed < 0 && cells.areEmpty(bytes, start, end)) {
        records.addBlank();
      } else {
        records.add(start, end);
      }
    }
  }

  /** Where the line end of the row that starts here is, or {@link #INCOMPLETE}. */
  int rowEnd(byte[] bytes, int from, int to, boolean last) {
    unclosed = -1;
    spansLines = false;
    from = Lines.afterMark(bytes, from, to);
    int at = nextQuoteOrEnd(bytes, from, to);
    while (at < to && !Lines.isEnd(bytes[at])) {
      int after =
          bytes[at] != '"'
              ? afterEscape(bytes, at, to)
              : opensField(bytes, from, at) ? afterQuoted(bytes, at, to, last) : at + 1;
      if (after == INCOMPLETE) {
        return INCOMPLETE;
      }
      unclosed = after == UNCLOSED ? at : -1;
      at = after == UNCLOSED ? Lines.end(bytes, at, to) : nextQuoteOrEnd(bytes, after, to);
    }
    boolean mayBeEscaped =
        escape != Cells.NO_ESCAPE && !last && at + 1 == to && at > from && bytes[at - 1] == escape;
    return Lines.isWholeEnd(bytes, at, to, last) && !mayBeEscaped ? at : INCOMPLETE;
  }

  /**
   * Skips an escape outside quotes, and the byte that it protects. It protects neither a CR nor the
   * last byte read so far.
   */
  private int afterEscape(byte[] bytes, int at, int to) {
    boolean protects = at + 2 < to && bytes[at + 1] != '\r';
    spansLines |= protects && bytes[at + 1] == '\n';
    return at + (protects ? 2 : 1);
  }

  private boolean opensField(byte[] bytes, int rowStart, int quote) {
    int at = quote;
    while (at > rowStart && isPadding(bytes[at - 1])) {
      at--;
    }
    return at == rowStart || bytes[at - 1] == delimiter;
  }

  private int afterQuoted(byte[] bytes, int open, int to, boolean last) {
    boolean inSight = !lenient || to - open <= HORIZON;
    int horizon = inSight ? to : open + HORIZON;
    boolean lines = false;
    for (int at = open + 1; (at = nextQuoteOrEnd(bytes, at, to)) < to; at++) {
      if (lines && at >= horizon) {
        return UNCLOSED;
      } else if (Lines.isEnd(bytes[at])) {
        lines = true;
      } else if (bytes[at] != '"') {
        at += at + 1 < to && !Lines.isEnd(bytes[at + 1]) ? 1 : 0;
      } else if (at + 1 < to && bytes[at + 1] == '"') {
        at++;
      } else {
        return lines ? closeAfterLines(bytes, at + 1, to) : at + 1;
      }
    }
    return last || (lines && !inSight) ? UNCLOSED : INCOMPLETE;
  }

  private int closeAfterLines(byte[] bytes, int at, int to) {
    while (at < to && isPadding(bytes[at])) {
      at++;
    }
    if (at == to) {
      return INCOMPLETE;
    }
    spansLines = true;
    return bytes[at] == delimiter || Lines.isEnd(bytes[at]) ? at : UNCLOSED;
  }

  private static int startAfter(byte[] bytes, int end, int length, boolean last) {
    return Lines.isWholeEnd(bytes, end, length, last) ? Lines.after(bytes, end, length) : 0;
  }

  private boolean isPadding(byte c) {
    return c != delimiter && (c == ' ' || c == '\t');
  }

  /** The next quote, escape or line end. */
  private int nextQuoteOrEnd(byte[] bytes, int at, int to) {
    long quotes = Words.repeat('"');
    long escapes = Words.repeat(escape);
    while (at < to) {
      if (at + Long.BYTES <= to) {
        long word = Words.getLong(bytes, at);
        long marks =
            Words.equal(word, quotes) | Words.equal(word, escapes) | Words.below(word, '\r' + 1);
        if (marks == 0) {
          at += Long.BYTES;
          continue;
        }
        at += Words.first(marks);
      }
      if (bytes[at] == '"' || bytes[at] == escape || Lines.isEnd(bytes[at])) {
        return at;
      }
      at++;
    }
    return to;
  }
}
