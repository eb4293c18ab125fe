package org.urlonce.work;

import java.io.InterruptedIOException;

/**
 * Counts something scarce, such as memory, that threads lease as they find out how much they need.
 */
public final class Ledger {
  private final long total;
  private long free;

  /**
   * A lease could not grow now. Its holder must let go of all, or two might wait for each other.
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

  /** Waits until so much is free, and sets it aside for a lease. */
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

    private Lease(long held) {
      this.held = held;
    }

    /** Counts more memory as used, or with a negative number less. */
    public void use(long bytes) {
      if (used + bytes > held && !take(used + bytes - held)) {
        throw new Shortage(used + bytes);
      }
      used += bytes;
      held = Math.max(held, used);
    }

    /** Holds so much in all, if that is free. */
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
