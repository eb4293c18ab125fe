package org.urlonce.format;

import org.urlonce.UrlOnceException;

/** A record that cannot be read. Whoever knows the file and the line adds them to the message. */
public final class BadRecordException extends Exception {
  private static final long serialVersionUID = 1;

  private final int offset;
  private final boolean spoilsOnlyItself;

  /** Describes a fault at this offset in a buffer of records. */
  public BadRecordException(int offset, String problem) {
    this(offset, problem, false);
  }

  private BadRecordException(int offset, String problem, boolean spoilsOnlyItself) {
    super(problem, null, false, false);
    this.offset = offset;
    this.spoilsOnlyItself = spoilsOnlyItself;
  }

  /** A fault that leaves no doubt about the other records, so that a lenient job can go on. */
  public static BadRecordException ofOne(int offset, String problem) {
    return new BadRecordException(offset, problem + "; --lenient keeps such lines", true);
  }

  boolean spoilsOnlyItself() {
    return spoilsOnlyItself;
  }

  /** The error to report, given the buffer with the fault and the number of lines before it. */
  public UrlOnceException in(String file, Layout layout, long linesBefore, byte[] buffer) {
    return new UrlOnceException(file + ": " + at(layout, linesBefore, buffer));
  }

  /** The message of {@link #in}, without the file's name. */
  public String at(Layout layout, long linesBefore, byte[] buffer) {
    return layout.lineName()
        + " "
        + (linesBefore + layout.linesBetween(buffer, 0, offset) + 1)
        + ": "
        + getMessage();
  }
}
