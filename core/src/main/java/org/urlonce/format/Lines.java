package org.urlonce.format;

/** Line ends: LF, CRLF or CR. */
public final class Lines {
  private Lines() {}

  public static boolean isEnd(byte c) {
    return c == '\n' || c == '\r';
  }

  /** Where the next line starts, given where a line end does. */
  public static int after(byte[] text, int lineEnd, int to) {
    boolean crlf = text[lineEnd] == '\r' && lineEnd + 1 < to && text[lineEnd + 1] == '\n';
    return lineEnd + (crlf ? 2 : 1);
  }

  /** The first line end, or {@code to}. */
  static int end(byte[] text, int from, int to) {
    while (from < to && !isEnd(text[from])) {
      from++;
    }
    return from;
  }

  /** Whether a whole line end is here. A CR that is the last byte so far may be half of one. */
  static boolean isWholeEnd(byte[] text, int at, int to, boolean last) {
    return at < to && (last || text[at] == '\n' || at + 1 < to);
  }

  static int count(byte[] text, int from, int to) {
    int lines = 0;
    for (int at = end(text, from, to); at < to; at = end(text, after(text, at, to), to)) {
      lines++;
    }
    return lines;
  }

  /** Skips a UTF-8 byte-order mark, as files that were joined with {@code cat} have inside them. */
  static int afterMark(byte[] text, int from, int to) {
    while (to - from >= 3
        && text[from] == (byte) 0xEF
        && text[from + 1] == (byte) 0xBB
        && text[from + 2] == (byte) 0xBF) {
      from += 3;
    }
    return from;
  }
}
