package org.urlonce.cli.serve;

/** The error that a command gets. Its first word is its kind, as in Redis. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message, null, false, false);
  }
}
