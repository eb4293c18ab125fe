package org.urlonce.store;

import java.io.InterruptedIOException;

/** Waits that an interrupt cancels, as it cancels a job. */
final class Waiting {
  private Waiting() {}

  static void sleep(long milliseconds) throws InterruptedIOException {
    try {
      Thread.sleep(milliseconds);
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** The thread stays interrupted. */
  static InterruptedIOException cancelled() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("cancelled");
  }
}
