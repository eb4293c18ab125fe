package org.urlonce.format;

/**
 * Splits RFC 4180 rows. As in spreadsheets, a quote matters only at the start of a field.
 *
 * <p>A quote is unclosed if the input ends first, or if lines later it meets a quote with more text
 * after it: that is the opening of some other field. Its row then ends with the quote's own line.
 */
final class CsvSplitter implements Splitter {
  /** Returned for a row that is not all there yet. */
  static final int INCOMPLETE = -1;

  private static final int UNCLOSED = -2;

  /**
   * How far {@code --lenient} looks for a closing quote. It is below the record limit at any {@code
   * --memory}, so that the result doesn't depend on that.
   */
  private static final int HORIZON = 4 << 20;

  private final byte delimiter;
  private final boolean lenient;
  private final Cells cells;

  /** Where the last row's unclosed quote is, or -1. */
  private int unclosed;

  private boolean spansLines;

  CsvSplitter(Cells cells, byte delimiter, boolean lenient) {
    this.cells = cells;
    this.delimiter = delimiter;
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

  @Override
  public void split(Records records) throws BadRecordException {
    records.clear();
    byte[] bytes = records.bytes().array();
    int length = records.bytes().length();
    for (int start = 0, end; start < length; start = Lines.after(bytes, end, length)) {
      end = rowEnd(bytes, start, length, true);
      start = Lines.afterMark(bytes, start, end);
      records.addLines(1 + (spansLines ? Lines.count(bytes, start, end) : 0));
      if (unclosed >= 0 && !lenient) {
        throw new BadRecordException(unclosed, "a quote is not closed; --lenient keeps such lines");
      } else if (unclosed >= 0) {
        records.addBroken(start, end);
      } else if (cells.areEmpty(bytes, start, end)) {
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
    while (at < to && bytes[at] == '"') {
      int after = opensField(bytes, from, at) ? afterQuoted(bytes, at, to, last) : at + 1;
      if (after == INCOMPLETE) {
        return INCOMPLETE;
      }
      unclosed = after == UNCLOSED ? at : -1;
      at = after == UNCLOSED ? Lines.end(bytes, at, to) : nextQuoteOrEnd(bytes, after, to);
    }
    return Lines.isWholeEnd(bytes, at, to, last) ? at : INCOMPLETE;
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
      } else if (bytes[at] != '"') {
        lines = true;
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

  private boolean isPadding(byte c) {
    return c != delimiter && (c == ' ' || c == '\t');
  }

  private static int nextQuoteOrEnd(byte[] bytes, int at, int to) {
    for (; at < to; at++) {
      byte c = bytes[at];
      if (c <= '"' && (c == '"' || Lines.isEnd(c))) {
        break;
      }
    }
    return at;
  }
}
