package org.urlonce.read.chunk;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOBiConsumer;
import org.urlonce.Listener;
import org.urlonce.bytes.Heap;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.ReaderMemory;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Gives each input a reader of its own, so that none waits for another to be unpacked. A thread
 * takes the largest input that is left, and works on it alone. An input that is large enough to be
 * the share of several threads gets that many threads.
 */
public final class PerFileReaders {
  /**
   * A chunk is at most this many times its file's size, which allows for unpacking. Each reader
   * allocates its own chunks, so a small file should get small ones.
   */
  private static final int CHUNK_PER_FILE_BYTE = 8;

  private static final int LEAST_CHUNK = 16 << 10;

  private final ChunkReader whole;
  private final List<Source> inputs;
  private final int threads;
  private final Listener listener;
  private final int[] largestFirst;
  private final long totalBytes;

  /** One thread's work. */
  public interface Visitor {
    /**
     * Works on the input with this index.
     *
     * @param threads how many threads its reader starts, or {@link ChunkReader#OWN_THREAD}
     */
    void visit(int index, ChunkReader reader, int threads) throws IOException;

    /** Called after this thread's last input. */
    default void finish() throws IOException {}
  }

  /**
   * Reads inputs on behalf of {@code whole}, the job's main reader, which does not read them
   * itself.
   */
  public PerFileReaders(ChunkReader whole, List<Source> inputs, int threads, Listener listener) {
    this.whole = whole;
    this.inputs = inputs;
    this.threads = threads;
    this.listener = listener;
    this.largestFirst =
        IntStream.range(0, inputs.size())
            .boxed()
            .sorted(Comparator.comparingLong(index -> -inputs.get(index).size()))
            .mapToInt(Integer::intValue)
            .toArray();
    this.totalBytes = inputs.stream().mapToLong(Source::size).sum();
  }

  /** Visits all inputs for their first read, and adds what is found to the main reader's totals. */
  public void read(Supplier<Visitor> visitors) throws IOException {
    Turnstile counted = new Turnstile();
    visitAll(
        visitors,
        (index, stats) ->
            counted.inTurnOrLater(index, () -> whole.stats().addInput(inputs.get(index), stats)));
  }

  /** Visits all inputs again. */
  public void replay(Supplier<Visitor> visitors) throws IOException {
    visitAll(visitors, (index, stats) -> {});
  }

  /** Visits all inputs again one after another, each with all threads. */
  public void replayInOrder(Visitor visitor) throws IOException {
    Progress progress = new Progress();
    for (int index = 0; index < inputs.size(); index++) {
      visit(index, visitor, threads, ReaderMemory.among(1, whole.limits()), progress);
    }
  }

  private void visitAll(Supplier<Visitor> visitors, IOBiConsumer<Integer, ReadStats> whenDone)
      throws IOException {
    ReaderMemory shared = ReaderMemory.among(Math.min(threads, inputs.size()), whole.limits());
    Semaphore cores = new Semaphore(threads);
    Progress progress = new Progress();

    Workers.share(
        Math.min(threads, inputs.size()),
        largestFirst.length,
        claims -> {
          Visitor visitor = visitors.get();
          claims.forEach(
              i -> {
                int index = largestFirst[i];
                int share =
                    Budget.clamp(
                        (long) (threads * (inputs.get(index).size() / (totalBytes + 1.0)) + 0.5),
                        1,
                        threads);
                Workers.acquire(cores, share);
                whenDone.accept(
                    index,
                    visit(
                        index,
                        visitor,
                        share > 1 ? share : ChunkReader.OWN_THREAD,
                        shared,
                        progress));
                cores.release(share);
                Heap.makeRoom(0);
              });
          visitor.finish();
        });
  }

  private ReadStats visit(
      int index, Visitor visitor, int own, ReaderMemory shared, Progress progress)
      throws IOException {
    Source input = inputs.get(index);
    Limits all = whole.limits();
    int chunkBytes =
        (int) Math.min(all.chunkBytes(), Math.max(LEAST_CHUNK, CHUNK_PER_FILE_BYTE * input.size()));
    // A decoder on a thread of its own would need a ring, and memory is reserved for only one ring.
    Limits limits =
        new Limits(
            chunkBytes,
            all.recordBytes(),
            all.keyBytes(),
            all.windowBytes(),
            own == threads ? own : 1);
    try (SourceReaders readers = new SourceReaders(List.of(input), limits, shared)) {
      ChunkReader reader = whole.of(readers, limits, own, progress.of(input));
      visitor.visit(index, reader, own);
      return reader.stats();
    }
  }

  /** Sums up how far the readers of one pass have got, in the inputs' own bytes. */
  private final class Progress {
    private final AtomicLong done = new AtomicLong();

    Listener of(Source input) {
      AtomicLong own = new AtomicLong();
      return new Listener() {
        @Override
        public void progress(String phase, long bytes, long total) {
          long now = (long) ((double) bytes / Math.max(1, total) * input.size());
          listener.progress(phase, done.addAndGet(now - own.getAndSet(now)), totalBytes);
        }
      };
    }
  }
}
