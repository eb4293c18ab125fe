package org.urlonce.parquet;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IORunnable;
import org.urlonce.work.Ledger;
import org.urlonce.work.Workers;

/** The threads that have no chunk left to copy. They pack pages for those that have. */
final class Helpers {
  /** The longest page that they take. */
  private static final int PAGE_BYTES = 2 << 20;

  private final SynchronousQueue<FutureTask<?>> tasks = new SynchronousQueue<>();
  private final AtomicInteger busy = new AtomicInteger();
  private volatile boolean someAreIdle;

  /** Does a thread's own work, and then helps until all have done theirs. */
  void workThenHelp(IORunnable own) throws IOException {
    busy.incrementAndGet();
    own.run();
    busy.decrementAndGet();
    someAreIdle = true;
    try {
      while (busy.get() > 0) {
        FutureTask<?> task = tasks.poll(1, TimeUnit.MILLISECONDS);
        if (task != null) {
          task.run();
        }
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
  }

  /** Whether an idle thread has taken the packing of a page. A lease must cover its two buffers. */
  boolean take(FutureTask<?> packing, OutputPage page, Ledger.Lease lease) {
    return someAreIdle
        && page.plain.array().length <= PAGE_BYTES
        && lease.tryHold(2L * PAGE_BYTES)
        && tasks.offer(packing);
  }
}
