package org.urlonce.parquet;

import java.io.InterruptedIOException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.urlonce.work.Workers;

/** Lets threads that have no chunk to copy pack pages for the threads that have one. */
final class IdleThreads {
  private static final int PAUSE_MICROSECONDS = 200;

  private final SynchronousQueue<FutureTask<?>> tasks = new SynchronousQueue<>();

  /** Has the calling thread help until a condition holds. */
  void helpUntil(BooleanSupplier condition) throws InterruptedIOException {
    try {
      while (!condition.getAsBoolean()) {
        FutureTask<?> task = tasks.poll(PAUSE_MICROSECONDS, TimeUnit.MICROSECONDS);
        if (task != null) {
          task.run();
        }
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
  }

  /** Offers a task to an idle thread, without waiting. Returns whether a thread took it. */
  boolean take(FutureTask<?> task) {
    return tasks.offer(task);
  }
}
