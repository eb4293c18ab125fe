package org.urlonce.work;

import java.io.InterruptedIOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Counts memory that threads lease as they find out how much they need. */
public final class Ledger {
  private static final long PAUSE_NANOS = 100_000;

  private final long total;
  private long free;

  /**
   * Thrown when a lease cannot grow. Its holder must release all that it holds, or two holders
   * might wait for each other.
   */
  public static final class Shortage extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** All that the lease would have held. */
    public final long bytes;

    Shortage(long bytes) {
      super(null, null, false, false);
      this.bytes = bytes;
    }
  }

  public Ledger(long total) {
    this.total = total;
    this.free = total;
  }

  public long total() {
    return total;
  }

  /** A lease that holds nothing yet. */
  public Lease lease() {
    return new Lease(0);
  }

  /** Waits until this much is free, and sets it aside for a lease. */
  public synchronized Lease await(long bytes) throws InterruptedIOException {
    try {
      while (free < bytes) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
    free -= bytes;
    return new Lease(bytes);
  }

  private synchronized boolean take(long bytes) {
    boolean enough = free >= bytes;
    free -= enough ? bytes : 0;
    return enough;
  }

  private synchronized void give(long bytes) {
    free += bytes;
    notifyAll();
  }

  /** One thread's part. */
  public final class Lease implements AutoCloseable {
    private long held;
    private long used;
    private BooleanSupplier waits = () -> false;

    private Lease(long held) {
      this.held = held;
    }

    /** Counts more memory as used, or with a negative number less. */
    public void use(long bytes) {
      for (boolean mayWait = true; !tryHold(used + bytes); LockSupport.parkNanos(PAUSE_NANOS)) {
        if (!mayWait) {
          throw new Shortage(used + bytes);
        }
        mayWait = waits.getAsBoolean() && !Thread.currentThread().isInterrupted();
      }
      used += bytes;
    }

    /**
     * Makes the lease wait for what it lacks, as long as a condition holds. Only one lease at a
     * time may wait.
     */
    public Lease waitingWhile(BooleanSupplier condition) {
      waits = condition;
      return this;
    }

    /**
     * Grows the lease to {@code bytes} in all, if enough is free. Returns whether it holds that
     * much.
     */
    public boolean tryHold(long bytes) {
      held = held < bytes && take(bytes - held) ? bytes : held;
      return held >= bytes;
    }

    @Override
    public void close() {
      give(held);
      held = 0;
    }
  }
}
