package org.urlonce.server;

/** An error reply to a command. As in Redis, the message's first word is the kind of error. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message, null, false, false);
  }
}
