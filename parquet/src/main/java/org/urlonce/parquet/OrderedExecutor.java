package org.urlonce.parquet;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Runs steps side by side, and writes their results in order. A step starts early only if the
 * memory holds its result. Otherwise it waits for its turn, in which it can write as it goes, and
 * its thread helps the others until then.
 */
final class OrderedExecutor {
  /**
   * For each thread, this many steps may start ahead of the next one to be written, so that one
   * long column does not hold up the others.
   */
  private static final int AHEAD = 32;

  /**
   * Results that wait for their turn take at most the memory divided by this. The rest is sure to
   * be available to the step whose turn it is.
   */
  static final int WAITING_SHARE = 3;

  final IdleThreads idle = new IdleThreads();
  final Ledger memory;
  private final Ledger waiting;
  private final int threads;
  private final AtomicInteger busy = new AtomicInteger();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicLong nextToStart = new AtomicLong();
  private final AtomicLong nextToWrite = new AtomicLong();
  private final Turnstile written = new Turnstile();
  private long claimed;

  /**
   * Work that runs in parallel with other steps, and returns the part that must run in order. It
   * must call {@link Turn#start} first.
   */
  interface Step {
    IORunnable run(Turn turn) throws IOException;
  }

  OrderedExecutor(Budget budget) {
    this.memory = new Ledger(budget.bytes());
    this.waiting = new Ledger(budget.bytes() / WAITING_SHARE);
    this.threads = budget.threads();
  }

  /** Takes steps from a plan, one thread at a time, until it gives null. */
  void run(IOSupplier<@Nullable Step> plan) throws IOException {
    Workers.run(
        threads,
        () -> {
          busy.incrementAndGet();
          for (Turn turn; (turn = claim(plan)) != null; ) {
            turn.run();
          }
          busy.decrementAndGet();
          idle.helpUntil(() -> busy.get() == 0);
        });
  }

  private synchronized @Nullable Turn claim(IOSupplier<@Nullable Step> plan) throws IOException {
    Step step = plan.get();
    return step == null ? null : new Turn(claimed++, step);
  }

  /** One step's place in the order, and its memory. */
  final class Turn {
    private final long ticket;
    private final Step step;
    private final Ledger.Lease result = memory.lease();
    private final Ledger.Lease share = waiting.lease();
    private Ledger.Lease work = newLease();
    private boolean askedInTurn;

    private Turn(long ticket, Step step) {
      this.ticket = ticket;
      this.step = step;
    }

    /** Whether all earlier steps are written. */
    boolean hasCome() {
      return nextToWrite.get() == ticket;
    }

    /**
     * Waits until the step has memory for its work, and either has memory for its result too or its
     * turn has come. Returns the bytes that it holds for the result, which may be 0.
     */
    long start(long workBytes, long resultBytes) throws IOException {
      idle.helpUntil(
          () -> nextToStart.get() == ticket && ticket - nextToWrite.get() < (long) AHEAD * threads);
      idle.helpUntil(() -> hasCome() || tryHold(workBytes, resultBytes));
      boolean holdsResult = tryHold(workBytes, resultBytes);
      idle.helpUntil(() -> work.tryHold(workBytes));
      running.incrementAndGet();
      nextToStart.incrementAndGet();
      return holdsResult ? resultBytes : 0;
    }

    Ledger.Lease lease() {
      return work;
    }

    /** Releases the memory for work, which proved too little, and waits for this step's turn. */
    void startAgain() throws IOException {
      work.close();
      running.decrementAndGet();
      idle.helpUntil(this::hasCome);
      running.incrementAndGet();
      work = newLease();
    }

    /**
     * Whether the step ran short of memory in its own turn, when no other step had any left to give
     * back. Trying again would not help then.
     */
    boolean wasLastChance() {
      return askedInTurn;
    }

    private Ledger.Lease newLease() {
      return memory
          .lease()
          .waitingWhile(
              () -> {
                askedInTurn = hasCome();
                return askedInTurn && running.get() > 1;
              });
    }

    private boolean tryHold(long workBytes, long resultBytes) {
      boolean holds =
          share.tryHold(resultBytes) && work.tryHold(workBytes) && result.tryHold(resultBytes);
      if (!holds) {
        share.close();
        work.close();
      }
      return holds;
    }

    private void run() throws IOException {
      IORunnable write = step.run(this);
      work.close();
      running.decrementAndGet();
      written.inTurnOrLater(
          ticket,
          () -> {
            write.run();
            result.close();
            share.close();
            nextToWrite.incrementAndGet();
          });
    }
  }
}
