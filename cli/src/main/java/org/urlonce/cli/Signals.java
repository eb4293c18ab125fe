package org.urlonce.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Makes SIGINT and SIGTERM cancel the work, and gives it a moment to clean up. The JVM then exits
 * with 130 or 143.
 */
final class Signals {
  private static final long GRACE_MILLISECONDS = 700;

  private static volatile boolean letsFinish;

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean signalled;
  private volatile int status;

  private Signals() {}

  static Signals interruptThisThread() {
    Signals signals = new Signals();
    Thread worker = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> signals.cancel(worker)));
    return signals;
  }

  /**
   * Makes a signal the normal way to stop, as for a server. The work then has as long as it needs
   * to clean up, and the process exits with the work's own status.
   */
  static void letFinish() {
    letsFinish = true;
  }

  /** Exits with a status, unless a signal has set one. */
  void exit(int status) {
    this.status = status;
    finished.countDown();
    if (!signalled) {
      System.exit(status);
    }
  }

  private void cancel(Thread worker) {
    signalled = true;
    worker.interrupt();
    try {
      if (letsFinish) {
        finished.await();
        Runtime.getRuntime().halt(status);
      }
      // If the time runs out, only temporary files are left, and they vanish with the process.
      boolean unused = finished.await(GRACE_MILLISECONDS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
