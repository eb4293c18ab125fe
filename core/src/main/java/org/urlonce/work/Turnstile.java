package org.urlonce.work;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Orders work by tickets: 0, 1, 2 and so on. A ticket's turn comes when all before it have passed.
 * A ticket that needs no turn may pass early, and never waits.
 *
 * <p>A thread that fails never passes: {@link Workers} interrupts those that wait.
 */
public final class Turnstile {
  /**
   * Being woken takes longer than most waits would, so a thread looks a few times before it sleeps.
   */
  private static final int SPINS = 2000;

  private final Set<Long> passedEarly = new HashSet<>();
  private final Map<Thread, Long> sleepers = new HashMap<>();
  private final Map<Long, IORunnable> left = new HashMap<>();
  private volatile long turn;

  /** Waits until all tickets before this one have passed. */
  public void await(long ticket) throws InterruptedIOException {
    for (int spin = 0; spin < SPINS; spin++) {
      if (turn >= ticket) {
        return;
      }
      Thread.onSpinWait();
    }
    synchronized (this) {
      sleepers.put(Thread.currentThread(), ticket);
    }
    while (turn < ticket) {
      Workers.checkInterrupt();
      LockSupport.park(this);
    }
    synchronized (this) {
      sleepers.remove(Thread.currentThread());
    }
  }

  /** Lets a ticket pass, and wakes only the threads whose turn has come by that. */
  public synchronized void pass(long ticket) {
    if (ticket != turn) {
      passedEarly.add(ticket);
      return;
    }
    long next = ticket + 1;
    while (passedEarly.remove(next)) {
      next++;
    }
    turn = next;
    for (Map.Entry<Thread, Long> sleeper : sleepers.entrySet()) {
      if (sleeper.getValue() <= next) {
        LockSupport.unpark(sleeper.getKey());
      }
    }
  }

  /** Does some work in a ticket's turn, lets it pass, and goes on with work that was left. */
  public void inTurn(long ticket, IORunnable work) throws IOException {
    await(ticket);
    for (IORunnable next = work; next != null; next = passOn(ticket++)) {
      next.run();
    }
  }

  /**
   * As {@link #inTurn}, but never waits: work that is early is left to the thread that ends the
   * turn before it. So no ticket of this turnstile may use {@link #pass}.
   */
  public void inTurnOrLater(long ticket, IORunnable work) throws IOException {
    synchronized (this) {
      if (turn < ticket) {
        left.put(ticket, work);
        return;
      }
    }
    inTurn(ticket, work);
  }

  private synchronized @Nullable IORunnable passOn(long ticket) {
    pass(ticket);
    return left.remove(turn);
  }
}
