package org.urlonce.read.unpack;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Heap;
import org.urlonce.work.Background;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Reads a stream on a thread of its own, into a ring. So a compressed file is decoded beside the
 * other work, a pause in a pipe can be noticed, and a wait for one can be cancelled.
 */
final class ReadAhead implements PausingStream {

  /**
   * A pipe that is silent for this long counts as idle, and someone may be watching for its output.
   * The time is longer than the hiccups of a busy machine.
   */
  private static final long IDLE = TimeUnit.MILLISECONDS.toNanos(700);

  /**
   * A writer that sends this much with no pause is not waiting for an answer, so a short gap after
   * that does not count as a pause.
   */
  private static final int BULK_BYTES = 32 << 10;

  private static final long BULK_PATIENCE = TimeUnit.MILLISECONDS.toNanos(10);

  private static final int LARGEST_READ = 128 << 10;

  /**
   * The ring's pages. They are made only when the reader gets that far ahead, and then serve again.
   */
  private final byte[][] ring;

  private final Deque<byte[]> spare = new ArrayDeque<>();
  private final int pageBytes;
  private final int ringBytes;
  private final boolean mayPause;
  private final long patience;
  private final PausingStream stream;
  private final Background thread;

  private long produced;
  private long consumed;

  /**
   * The consumer sleeps until {@link #produced} reaches this, so that it is not woken for each
   * small read.
   */
  private long awaited;

  private long deadline;
  private long consumedAtPause;
  private boolean ended;
  private @Nullable Throwable failure;

  /**
   * Starts reading ahead. A stream that may pause counts as pausing after {@code patience}
   * milliseconds.
   */
  ReadAhead(PausingStream stream, int ringBytes, boolean mayPause, int patience) {
    this.patience = TimeUnit.MILLISECONDS.toNanos(patience);
    this.pageBytes = Budget.clamp(ringBytes / 4, 1, LARGEST_READ);
    this.ring = new byte[ringBytes / pageBytes][];
    this.ringBytes = ring.length * pageBytes;
    this.mayPause = mayPause;
    this.stream = stream;
    this.thread = new Background("reader", this::produce, this::end).start();
  }

  @Override
  public synchronized void startClock() {
    deadline =
        System.nanoTime()
            + (consumed - consumedAtPause > BULK_BYTES
                ? Math.max(patience, BULK_PATIENCE)
                : patience);
  }

  @Override
  public synchronized void stopClock() {
    deadline = System.nanoTime();
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    int ready = awaitBytes(Math.min(count, ringBytes / 2));
    if (ready <= 0) {
      return ready;
    }
    // Only this thread moves the consumed count, and the producer keeps off the bytes past it.
    int at = (int) (consumed % pageBytes);
    count = Math.min(Math.min(count, ready), pageBytes - at);
    System.arraycopy(ring[pageOf(consumed)], at, into, from, count);
    consume(count);
    return count;
  }

  @Override
  public synchronized void awaitMore(Runnable whenIdle) throws IOException {
    deadline = System.nanoTime() + IDLE;
    await(1, mayPause);
    if (produced == consumed && !ended) {
      whenIdle.run();
      await(1, false);
    }
  }

  /** Returns how many bytes are ready, or -1 at the end. */
  private synchronized int awaitBytes(int count) throws IOException {
    await(count, mayPause);
    if (produced == consumed) {
      Workers.rethrow(failure);
      return ended ? -1 : 0;
    }
    return (int) (produced - consumed);
  }

  private synchronized void consume(int count) {
    consumed += count;
    if (consumed % pageBytes == 0 && count > 0) {
      spare.push(ring[pageOf(consumed - 1)]);
      notifyAll();
    }
  }

  /**
   * Stops the reading thread. A caller's stream may ignore the interrupt, and the thread then ends
   * with the stream's next read.
   */
  @Override
  public void close() {
    thread.cancel(mayPause ? 200 : 0);
  }

  private synchronized void await(int count, boolean untilDeadline) throws InterruptedIOException {
    awaited = consumed + count;
    try {
      while (produced < awaited && !ended) {
        long left = untilDeadline ? deadline - System.nanoTime() : Long.MAX_VALUE;
        if (left <= 0) {
          consumedAtPause = consumed;
          return;
        }
        stream.noteWait();
        TimeUnit.NANOSECONDS.timedWait(this, left);
        stream.noteWait();
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
  }

  private void produce() throws IOException {
    try (stream) {
      for (byte[] page = awaitPage(); fill(page); page = awaitPage()) {
        while (isFullAndUnread() && stream.runAhead()) {
          Workers.checkInterrupt();
        }
      }
    }
  }

  /**
   * Fills a page, and returns false at the end of the stream. Handing bytes to the consumer takes
   * the lock, so that is done after each read only if the stream may pause.
   */
  private boolean fill(byte[] page) throws IOException {
    int at = 0;
    int shown = 0;
    try {
      for (int read; at < pageBytes && (read = stream.read(page, at, pageBytes - at)) >= 0; ) {
        at += read;
        if (mayPause) {
          publish(read);
          shown = at;
        }
      }
    } finally {
      publish(at - shown);
    }
    return at == pageBytes;
  }

  private synchronized boolean isFullAndUnread() {
    return consumed == 0 && produced == ringBytes;
  }

  private synchronized byte[] awaitPage() throws InterruptedIOException {
    Workers.checkInterrupt();
    try {
      while (produced - consumed > ringBytes - pageBytes) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
    ring[pageOf(produced)] = spare.isEmpty() ? Heap.bytes(pageBytes) : spare.pop();
    return ring[pageOf(produced)];
  }

  private int pageOf(long position) {
    return (int) (position / pageBytes % ring.length);
  }

  private synchronized void publish(int count) {
    produced += count;
    if (produced >= awaited) {
      notifyAll();
    }
  }

  private synchronized void end(@Nullable Throwable cause) {
    failure = cause;
    ended = true;
    notifyAll();
  }
}
