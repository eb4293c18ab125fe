package org.urlonce.format;

import org.urlonce.bytes.Words;

/** Line ends: LF, CR, or LF after a few CRs. Each wrong conversion for Windows adds one CR. */
public final class Lines {
  /** The most bytes in one line end. */
  public static final int LONGEST_END = 4;

  private Lines() {}

  public static boolean isEnd(byte c) {
    return c == '\n' || c == '\r';
  }

  /** Where the next line starts, given the offset of a line end. */
  public static int after(byte[] text, int lineEnd, int to) {
    int at = afterReturns(text, lineEnd, to);
    return at < to && text[at] == '\n' ? at + 1 : lineEnd + 1;
  }

  /** The offset of the first line end, or {@code to} if there is none. */
  public static int end(byte[] text, int from, int to) {
    return Words.find(text, from, to, '\n', '\r');
  }

  /**
   * Whether a complete line end is at {@code at}. CRs at the end of the bytes read so far may still
   * be followed by an LF, unless {@code last} says that the input ends there.
   */
  public static boolean isWholeEnd(byte[] text, int at, int to, boolean last) {
    return at < to && (last || afterReturns(text, at, to) < to);
  }

  private static int afterReturns(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] == '\r' && at - from < LONGEST_END - 1) {
      at++;
    }
    return at;
  }

  /** The number of line ends between two offsets. */
  public static int count(byte[] text, int from, int to) {
    int lines = 0;
    for (int at = end(text, from, to); at < to; at = end(text, after(text, at, to), to)) {
      lines++;
    }
    return lines;
  }

  /** Skips a UTF-8 byte-order mark, as files that were joined with {@code cat} have inside them. */
  public static int afterMark(byte[] text, int from, int to) {
    while (to - from >= 3
        && text[from] == (byte) 0xEF
        && text[from + 1] == (byte) 0xBB
        && text[from + 2] == (byte) 0xBF) {
      from += 3;
    }
    return from;
  }
}
