package org.urlonce.codec;

import java.io.IOException;

/** A file of a kind that is not read at all, such as a PDF. A lenient job skips it. */
public final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1;

  /** Says what the file is, and what would help. */
  public UnreadableException(String message) {
    super(message);
  }
}
