package org.urlonce.server;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.store.SeenStore;

/**
 * Writes the store on a thread of its own, so that no client waits for the disk. It commits the
 * clients' changes, and in between makes those that commands have handed over.
 */
final class Committer implements Closeable {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** How often it looks whether a command has handed something over. */
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** While clients are asking, it rests so many times as long as it has worked for a command. */
  private static final int REST = 3;

  /**
   * If more bytes of changes than this wait for a commit, the disk is too slow, and clients are
   * held up.
   */
  private static final int MOST_PENDING_BYTES = 2 << 20;

  private final SeenStore store;
  private final Listener listener;
  private final LongSupplier requests;
  private final Runnable afterCommit;
  private final Thread thread = new Thread(this::run, "urlonce-committer");
  private final AtomicLong begun = new AtomicLong();
  private volatile long done;
  private volatile boolean isHurried;
  private long requestsSeen;
  private volatile boolean closing;
  private volatile @Nullable IOException failure;

  /** {@code requests} counts what clients have asked so far. */
  Committer(SeenStore store, Listener listener, LongSupplier requests, Runnable afterCommit) {
    this.requests = requests;
    this.store = store;
    this.listener = listener;
    this.afterCommit = afterCommit;
    thread.start();
  }

  /**
   * Must be called before each change. Waits while too many changes are pending, and throws if a
   * commit has failed.
   */
  void makeRoom() throws IOException {
    while (failure == null && store.pendingBytes() > MOST_PENDING_BYTES) {
      hurry();
      LockSupport.parkNanos(PAUSE_NANOS / 100);
    }
    checkSound();
  }

  /** Asks for all changes so far to be committed soon, and returns a ticket for {@link #isDone}. */
  long hurry() {
    long ticket = begun.get() + 1;
    isHurried = true;
    LockSupport.unpark(thread);
    return ticket;
  }

  boolean isDone(long ticket) {
    return done >= ticket;
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** Commits the remaining changes. Throws if an earlier commit has failed. */
  @Override
  public void close() throws IOException {
    closing = true;
    LockSupport.unpark(thread);
    while (thread.isAlive()) {
      LockSupport.parkNanos(PAUSE_NANOS / 100);
    }
    checkSound();
    store.commit();
  }

  private void checkSound() throws IOException {
    IOException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  private void run() {
    long commitAt = System.nanoTime();
    long takeAt = commitAt;
    while (!closing) {
      if (isHurried || System.nanoTime() - commitAt >= 0) {
        commit();
        commitAt = System.nanoTime() + PAUSE_NANOS;
      }
      if (System.nanoTime() - takeAt >= 0) {
        long rest = takeChanges();
        takeAt = System.nanoTime() + rest;
      }
      long now = System.nanoTime();
      LockSupport.parkNanos(isHurried ? 0 : Math.min(commitAt - now, takeAt - now));
    }
  }

  private void commit() {
    isHurried = false;
    long ticket = begun.incrementAndGet();
    if (failure == null) {
      write(
          () -> {
            store.commit();
            done = ticket;
            return true;
          });
    }
    afterCommit.run();
  }

  /** Returns for how many nanoseconds this need not be called again. */
  private long takeChanges() {
    long start = System.nanoTime();
    if (!write(store::takeChanges)) {
      return POLL_NANOS;
    }
    afterCommit.run();
    if (requests.getAsLong() != requestsSeen) {
      requestsSeen = requests.getAsLong();
      return REST * (System.nanoTime() - start);
    }
    return 0;
  }

  /** Returns the action's result, or false if it has failed. */
  private boolean write(IOSupplier<Boolean> action) {
    try {
      return action.get();
    } catch (IOException e) {
      fail(e);
    } catch (RuntimeException | Error e) {
      fail(new IOException("internal error: " + e, e));
    }
    return false;
  }

  /**
   * Records a failed commit and drops the pending changes, so that lookups are answered from what
   * is on disk.
   */
  private void fail(IOException cause) {
    if (failure == null) {
      failure = cause;
      store.rollBack();
      listener.notice(
          cause.getMessage() + "; changes get an error until the server is started again");
    }
  }
}
