package org.urlonce.format;

/** Two files whose records cannot share an output. The message says what differs. */
public final class MismatchException extends Exception {
  private static final long serialVersionUID = 1;

  public MismatchException(String what) {
    super(what, null, false, false);
  }
}
