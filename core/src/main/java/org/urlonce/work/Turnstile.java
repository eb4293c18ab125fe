package org.urlonce.work;

import java.io.InterruptedIOException;

/** Lets threads through one at a time, in the order of their tickets: 0, 1, 2 and so on. */
public final class Turnstile {
  private long turn;

  /** Sleeps until it is this ticket's turn. Asking again during the turn returns at once. */
  public synchronized void enter(long ticket) throws InterruptedIOException {
    try {
      while (turn != ticket) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
  }

  /** Ends the turn. A thread that fails never does: the crew interrupts those that wait. */
  public synchronized void leave() {
    turn++;
    notifyAll();
  }
}
