package org.urlonce.format;

import org.urlonce.UrlOnceException;

/** A record that cannot be read. Whoever knows the file and the line adds them to the message. */
public final class BadRecordException extends Exception {
  private static final long serialVersionUID = 1;

  private final int offset;

  /** Describes a fault at this offset in a buffer of records. */
  public BadRecordException(int offset, String problem) {
    super(problem, null, false, false);
    this.offset = offset;
  }

  /** The failure of a file in which so many lines came before the buffer. */
  public UrlOnceException in(String file, long linesBefore, byte[] buffer) {
    long line = linesBefore + Lines.count(buffer, 0, offset) + 1;
    return new UrlOnceException(file + ": line " + line + ": " + getMessage());
  }
}
