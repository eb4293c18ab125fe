package org.urlonce.work;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOIntConsumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Runs one task on several threads, and leaves none of them behind. */
public final class Workers {
  private final List<Background> threads = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private Workers() {}

  /**
   * Runs the task once on each of so many threads and waits for them all. The first failure, or an
   * interrupt of the caller, interrupts them all and is thrown once they have ended.
   */
  public static void run(int size, IORunnable task) throws IOException {
    Workers workers = new Workers();
    for (int i = 0; i < size; i++) {
      workers.threads.add(new Background("worker-" + i, () -> workers.work(task), workers::fail));
    }
    checkInterrupt();
    try {
      workers.threads.forEach(Background::start);
    } catch (OutOfMemoryError noMoreThreads) {
      workers.fail(noMoreThreads);
    }
    workers.threads.forEach(
        thread -> thread.join(() -> workers.fail(new InterruptedIOException("cancelled"))));
    rethrow(workers.failure.get());
  }

  /** The items that one thread claims, each when it is done with the one before. */
  public interface Claims {
    void forEach(IOIntConsumer work) throws IOException;
  }

  /**
   * As {@link #run}, for threads that share out the items from 0 up to {@code count} in rising
   * order.
   */
  public static void share(int size, int count, IOConsumer<Claims> task) throws IOException {
    AtomicInteger next = new AtomicInteger();
    Claims claims =
        work -> {
          for (int item; (item = next.getAndIncrement()) < count; ) {
            checkInterrupt();
            work.accept(item);
          }
        };
    run(size, () -> task.accept(claims));
  }

  /** Waits for some permits. An interrupt cancels that. */
  public static void acquire(Semaphore semaphore, int permits) throws InterruptedIOException {
    try {
      semaphore.acquire(permits);
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Lets a long computation be cancelled. */
  public static void checkInterrupt() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw cancelled();
    }
  }

  /** What an {@link InterruptedException} becomes. The thread stays interrupted. */
  public static InterruptedIOException cancelled() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("cancelled");
  }

  /** Throws what another thread caught, if anything. */
  public static void rethrow(@Nullable Throwable failure) throws IOException {
    if (failure instanceof IOException checked) {
      throw checked;
    } else if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure instanceof Error error) {
      throw error;
    }
  }

  private void work(IORunnable task) throws IOException {
    // Interrupting a thread that has yet to start need not have any effect.
    if (failure.get() == null) {
      task.run();
    }
  }

  private void fail(@Nullable Throwable cause) {
    if (cause != null && failure.compareAndSet(null, cause)) {
      threads.forEach(Background::interrupt);
    }
  }
}
