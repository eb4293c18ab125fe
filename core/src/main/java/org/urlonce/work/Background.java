package org.urlonce.work;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * A task on a thread of its own. Whoever waits for it gets its failure, so none is lost. All
 * threads of a run are started here.
 */
public final class Background {
  /** A test may set this, to fail the threads that a run starts. It gets each thread's name. */
  static final ThreadLocal<@Nullable Consumer<String>> PROBE = new InheritableThreadLocal<>();

  private final Thread thread;
  private volatile @Nullable Throwable failure;

  /** A task that is yet to be started. {@code whenEnded} gets its failure, or null. */
  public Background(String name, IORunnable task, Consumer<@Nullable Throwable> whenEnded) {
    thread = new Thread(() -> whenEnded.accept(run(name, task)), "urlonce-" + name);
    // A read of a caller's stream may never return.
    thread.setDaemon(true);
  }

  public static Background start(String name, IORunnable task) {
    return new Background(name, task, failure -> {}).start();
  }

  /** Starts the thread. */
  public Background start() {
    thread.start();
    return this;
  }

  public void interrupt() {
    thread.interrupt();
  }

  public boolean hasSucceeded() {
    return !thread.isAlive() && failure == null;
  }

  /** Waits for the task to end, and throws its failure, once. An interrupt is kept for later. */
  public void await() throws IOException {
    join(() -> {});
    Throwable cause = failure;
    failure = null;
    Workers.rethrow(cause);
  }

  /** Waits for the thread to end. If the caller is interrupted, it runs an action and waits on. */
  public void join(Runnable whenInterrupted) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        whenInterrupted.run();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Interrupts the task, and waits for its end: for some milliseconds, or with 0 for ever. */
  public void cancel(long milliseconds) {
    thread.interrupt();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(milliseconds);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private @Nullable Throwable run(String name, IORunnable task) {
    try {
      Consumer<String> probe = PROBE.get();
      if (probe != null) {
        probe.accept(name);
      }
      task.run();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    return failure;
  }
}
