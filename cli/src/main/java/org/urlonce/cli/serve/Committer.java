package org.urlonce.cli.serve;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.store.SeenStore;
import org.urlonce.work.Workers;

/** Commits a store's changes on a thread of its own, so that no client waits for the disk. */
final class Committer implements Closeable {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /**
   * If more bytes of changes than this wait for a commit, the disk is too slow, and clients are
   * held up.
   */
  private static final int MOST_PENDING_BYTES = 2 << 20;

  private final SeenStore store;
  private final Listener listener;
  private final Runnable afterCommit;
  private final Thread thread = new Thread(this::run, "urlonce-committer");
  private final AtomicLong begun = new AtomicLong();
  private volatile long done;
  private volatile boolean closing;
  private volatile @Nullable IOException failure;

  Committer(SeenStore store, Listener listener, Runnable afterCommit) {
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
      LockSupport.unpark(thread);
      LockSupport.parkNanos(PAUSE_NANOS / 100);
    }
    Workers.rethrow(failure);
  }

  /** Asks for all changes so far to be committed soon, and returns a ticket for {@link #isDone}. */
  long hurry() {
    long ticket = begun.get() + 1;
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
    Workers.rethrow(failure);
    store.commit();
  }

  private void run() {
    while (!closing && failure == null) {
      LockSupport.parkNanos(PAUSE_NANOS);
      long ticket = begun.incrementAndGet();
      try {
        store.commit();
        done = ticket;
      } catch (IOException e) {
        fail(e);
      } catch (RuntimeException | Error e) {
        fail(new IOException("internal error: " + e, e));
      }
      afterCommit.run();
    }
  }

  /**
   * Records a failed commit and drops the pending changes, so that lookups are answered from what
   * is on disk.
   */
  private void fail(IOException cause) {
    failure = cause;
    store.rollBack();
    listener.notice(
        cause.getMessage() + "; changes get an error until the server is started again");
  }
}
