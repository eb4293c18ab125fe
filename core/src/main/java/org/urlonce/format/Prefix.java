package org.urlonce.format;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * The first lines of an input. Each method waits until it can answer, so that no answer depends on
 * where a pipe pauses. All positions are offsets in the input.
 */
public final class Prefix {
  /** How far down the first record may be, and how much of a line is looked at. */
  public static final int MOST_BYTES = 1 << 20;

  private final Lookahead input;

  public Prefix(Lookahead input) {
    this.input = input;
  }

  /** The bytes read so far. Only those that an earlier call has looked at are sure to be there. */
  public Bytes bytes() {
    return input.bytes();
  }

  /** Whether the input has a byte here. */
  public boolean has(int at) throws IOException {
    boolean more = true;
    while (more && at >= bytes().length()) {
      more = input.more();
    }
    return more;
  }

  /**
   * Reads more of a record, and fails if the record is over the length limit. Returns false at the
   * end of the input.
   */
  public boolean readOn() throws IOException, BadRecordException {
    input.checkLength();
    return input.more();
  }

  /** The bytes between two offsets, or up to the end of the input if that comes first. */
  public Slice between(int from, int to) throws IOException {
    int end = has(to - 1) ? to : bytes().length();
    return new Slice().set(bytes().array(), from, end);
  }

  /** The line that starts here, without its end, and cut short if it is huge. */
  public Slice line(int from) throws IOException {
    int at = from;
    while (at < from + MOST_BYTES && has(at) && !Lines.isEnd(bytes().array()[at])) {
      at = Lines.end(bytes().array(), at, Math.min(bytes().length(), from + MOST_BYTES));
    }
    return new Slice().set(bytes().array(), from, at);
  }

  /** Where the line that starts here ends, however long it is. */
  public int endOfLine(int from) throws IOException, BadRecordException {
    int end = from;
    for (boolean ended = false; ; ended = !readOn()) {
      end = Lines.end(bytes().array(), end, bytes().length());
      if (ended || Lines.isWholeEnd(bytes().array(), end, bytes().length(), false)) {
        return end;
      }
    }
  }

  /** Where the next line starts, given a line that starts at {@code from}. */
  public int after(int from) throws IOException, BadRecordException {
    int end = endOfLine(from);
    return end == bytes().length() ? end : Lines.after(bytes().array(), end, bytes().length());
  }

  /** The line end of the line that starts here, or LF if it has none. */
  public String lineEnd(int from) throws IOException, BadRecordException {
    int end = endOfLine(from);
    return end == bytes().length() ? "\n" : between(end, after(from)).toLatin1();
  }

  /** The start of the first non-blank line after the line at {@code from}. */
  public int nextLine(int from) throws IOException {
    return afterLines(line(from).to, "");
  }

  /** The start of the first line that is not blank and no comment. */
  public int top() throws IOException {
    return afterLines(0, "#");
  }

  /**
   * Skips blank lines, and lines that begin with one of the characters in {@code marks}. Returns
   * the start of the next line, or the end of the input.
   */
  public int afterLines(int from, String marks) throws IOException {
    int lineStart = from;
    for (int at = from; has(at); ) {
      byte c = bytes().array()[at];
      boolean isMark = marks.indexOf(c) >= 0;
      if (at >= from + MOST_BYTES || !(isMark || Lines.isEnd(c) || c == ' ' || c == '\t')) {
        return lineStart;
      }
      at = isMark ? line(at).to : at + 1;
      lineStart = Lines.isEnd(c) ? at : lineStart;
    }
    return bytes().length();
  }
}
