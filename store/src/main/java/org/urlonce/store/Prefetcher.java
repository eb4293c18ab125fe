package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.work.Background;

/**
 * Threads that read the stamps of {@link Lookup}s. They take the latest first, while the caller
 * uses them from the earliest, so both are busy until they meet.
 */
final class Prefetcher implements Closeable {
  private static final int MOST_THREADS = 3;

  private final Storage storage;
  private final int threads =
      Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors() - 1);
  private final List<Background> helpers = new ArrayList<>();
  private final Deque<Lookup> waiting = new ConcurrentLinkedDeque<>();
  private final Semaphore work = new Semaphore(0);
  private volatile boolean closed;

  Prefetcher(Storage storage) {
    this.storage = storage;
  }

  synchronized void add(Lookup lookup) {
    if (closed || threads == 0 || storage.filter().isNew(lookup.key())) {
      return;
    }
    while (helpers.size() < threads) {
      helpers.add(Background.start("lookups", this::help));
    }
    // The caller may be faster than the helpers, so what it has used is dropped here too.
    for (Lookup first; (first = waiting.peekFirst()) != null && first.isClaimed(); ) {
      waiting.removeFirstOccurrence(first);
    }
    // Waking a thread costs about as much as one lookup.
    boolean isWorthWaking = !waiting.isEmpty();
    waiting.addLast(lookup);
    if (isWorthWaking && work.availablePermits() < threads) {
      work.release();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    work.release(threads);
    IOConsumer.forAll(Background::await, helpers);
  }

  private void help() {
    while (!closed) {
      work.acquireUninterruptibly();
      for (Lookup lookup; !closed && (lookup = waiting.pollLast()) != null; ) {
        lookup.prefetch(storage);
      }
    }
  }
}
