package org.urlonce.read.chunk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.OptionalInt;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.bytes.Heap;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Layout;
import org.urlonce.key.KeyPlan;
import org.urlonce.key.KindHistogram;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.check.HistogramSink;
import org.urlonce.read.check.KeyCheck;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Reads the chunks of the sources on several threads, for the first time or again. A thread claims
 * a chunk under a lock, and reads, checks and splits it outside, unless the source can only be read
 * from its start.
 */
public final class ChunkReader {
  public static final String READING = "reading";
  public static final String COMPARING = "comparing";
  public static final String WRITING = "writing";

  /** A number of threads which means that only the calling thread does the work. */
  public static final int OWN_THREAD = 0;

  private static final int PREVIEW_CHUNK_BYTES = 64 << 10;

  private final Reloader reloader;
  private final KeyPlan keys;
  private final Limits limits;
  private final int threads;
  private final Listener listener;
  private final Chunker chunker;
  private final ReadStats stats;
  private final SourceReaders readers;
  private final Catalog catalog;
  private HistogramSink histograms = HistogramSink.NONE;
  private @Nullable IORunnable beforeInputs;
  private long chunksCut;

  public ChunkReader(
      SourceReaders readers,
      Catalog catalog,
      KeyPlan keys,
      Limits limits,
      int threads,
      Listener listener) {
    this.keys = keys;
    this.readers = readers;
    this.catalog = catalog;
    this.reloader = new Reloader(readers);
    this.limits = limits;
    this.threads = threads;
    this.listener = listener;
    this.chunker = new Chunker(readers, limits, catalog);
    this.stats = new ReadStats(catalog.parsing(), listener);
  }

  /**
   * Reads new chunks with their keys, and keeps no note of them: they can never be read again.
   *
   * @param goesOn is asked before each chunk is claimed. All that are claimed are visited.
   */
  public void stream(BooleanSupplier goesOn, Supplier<? extends ChunkVisitor> visitors)
      throws IOException {
    new Pass(READING, null, Reading.FIRST, number -> true, goesOn).run(visitors);
  }

  /**
   * Reads with keys: first the chunks of the index, and then all new ones, which are added to it.
   */
  public void read(ChunkIndex index, Supplier<? extends ChunkVisitor> visitors) throws IOException {
    new Pass(READING, index, Reading.FIRST, number -> true, () -> true).run(visitors);
  }

  /** Reads again the chunks of the index that have the wanted numbers. Keys are found on demand. */
  public void replay(
      String phase,
      ChunkIndex index,
      IntPredicate wanted,
      BooleanSupplier goesOn,
      Supplier<? extends ChunkVisitor> visitors)
      throws IOException {
    new Pass(phase, index, Reading.AGAIN, wanted, goesOn).run(visitors);
  }

  /**
   * Replays the chunks from a number on, to write them. Chunks that this pass has gone past cannot
   * be read again.
   */
  public void replayLast(
      ChunkIndex index,
      int first,
      BooleanSupplier goesOn,
      Supplier<? extends ChunkVisitor> visitors)
      throws IOException {
    new Pass(WRITING, index, Reading.LAST, number -> number >= first, goesOn).run(visitors);
  }

  /** Replays the chunks of the inputs for the last time, and leaves out those of the lists. */
  public void replayInputs(ChunkIndex index, Supplier<? extends ChunkVisitor> visitors)
      throws IOException {
    replayLast(index, index.listChunks(), () -> true, visitors);
  }

  /** Whether there are chunks that no pass has read, before the end of the input or of a round. */
  public boolean hasUnread() {
    return chunker.hasNext();
  }

  /** Reads the lists, and leaves the inputs to readers of their own. See {@link #stream}. */
  public void streamLists(Supplier<? extends ChunkVisitor> visitors) throws IOException {
    stream(() -> chunker.hasNext() && !requireNonNull(chunker.nextSource()).isMain(), visitors);
    readers.close();
    chunker.skipRest();
  }

  /**
   * For a reader that has read one compressed file: the file's checksum, if writing all its records
   * would give exactly its text.
   */
  public OptionalInt checksumIfIntact() {
    return stats.isIntact() ? chunker.rawChecksum() : OptionalInt.empty();
  }

  /** A separate reader for one of this reader's inputs. */
  ChunkReader of(SourceReaders input, Limits own, int threads, Listener listener) {
    return new ChunkReader(input, catalog, keys, own, threads, listener).countingFor(histograms);
  }

  /** Whether all sources have been read. */
  public boolean isAtEnd() {
    return chunker.nextSource() == null;
  }

  /** Sets the taker that counts the kinds of key during the first read. */
  public ChunkReader countingFor(HistogramSink taker) {
    histograms = taker;
    return this;
  }

  /**
   * Says what to do once the lists are read and counted, before any input is. No decoder is open
   * then.
   */
  public void beforeInputs(IORunnable action) {
    beforeInputs = action;
  }

  /**
   * Reads the inputs, which must be files, on one thread and in small chunks. This reader stays
   * where it is.
   */
  public void preview(HistogramSink taker, BooleanSupplier goesOn, ChunkVisitor visitor)
      throws IOException {
    Limits small =
        new Limits(
            Math.min(PREVIEW_CHUNK_BYTES, limits.chunkBytes()),
            limits.recordBytes(),
            limits.keyBytes(),
            limits.windowBytes(),
            1);
    try (SourceReaders inputs =
        new SourceReaders(readers.sources().stream().filter(Source::isMain).toList(), small)) {
      new ChunkReader(inputs, catalog, keys, small, 1, Listener.SILENT)
          .countingFor(taker).stream(goesOn, () -> visitor);
    }
  }

  /** Says what to do when an input has long been silent. */
  public void whenIdle(Runnable action) {
    chunker.whenIdle(action);
  }

  /**
   * From now on, a round ends when a pipe pauses or has been read for a short time, as if the input
   * had ended. A round ends only while {@code mayEnd} is true.
   */
  public void readInRounds(BooleanSupplier mayEnd) {
    chunker.readInRounds(mayEnd);
  }

  /** Goes on with the next round. Returns false at the real end of the input. */
  public boolean nextRound() {
    return chunker.nextRound();
  }

  /**
   * Once all is read: whether each record is a line, whose key is made from it by URL rules alone.
   */
  public boolean readsOnlyLinesUnderRules() {
    return keys.rules().normalize()
        && keys.by() == null
        && readers.sources().stream().allMatch(source -> source.layout().equals(Layout.ofLines()));
  }

  public KeyPlan keys() {
    return keys;
  }

  public Limits limits() {
    return limits;
  }

  public ReadStats stats() {
    return stats;
  }

  /**
   * Which of a method's reads a pass is. Only the first finds all keys, and goes on to new chunks.
   */
  private enum Reading {
    FIRST,
    AGAIN,
    LAST
  }

  /** What a thread has claimed: a chunk of the index, or a new one with this serial number. */
  private record Claim(
      ChunkIndex.@Nullable Entry noted, long serial, RangeReader.@Nullable Range range) {}

  private final class Pass {
    private final String phase;
    private final @Nullable ChunkIndex index;
    private final Reading reading;
    private final IntPredicate wanted;
    private final BooleanSupplier goesOn;
    private final ChunkIndex.@Nullable Cursor cursor;
    private final Lock lock = new ReentrantLock();
    private final Turnstile finished = new Turnstile();
    private final Preloader preloader = new Preloader();
    private boolean failed;
    private int nextNumber;
    private int nextTicket;
    private volatile long bytesReplayed;

    Pass(
        String phase,
        @Nullable ChunkIndex index,
        Reading reading,
        IntPredicate wanted,
        BooleanSupplier goesOn) {
      this.phase = phase;
      this.index = index;
      this.reading = reading;
      this.wanted = wanted;
      this.goesOn = goesOn;
      this.cursor = index == null ? null : index.cursor();
    }

    void run(Supplier<? extends ChunkVisitor> visitors) throws IOException {
      try (preloader) {
        if (threads == OWN_THREAD) {
          work(visitors.get());
        } else {
          Workers.run(threads, () -> work(visitors.get()));
        }
      }
    }

    private void work(ChunkVisitor visitor) throws IOException {
      Chunk chunk =
          new Chunk(limits, keys, catalog.parsing().lenient(), finished, readers.hugeRecords());
      ChunkIndex.Store store = index == null ? null : index.new Store(0);
      try (RangeReader ranges = new RangeReader(limits, preloader)) {
        for (Claim claim; (claim = claim(chunk)) != null; ) {
          if (claim.noted() != null) {
            reloader.load(claim.noted(), ranges, chunk);
            leave(claim.noted());
            if (!visitor.split(chunk)) {
              Reloader.split(claim.noted(), chunk, reading == Reading.FIRST);
            }
          } else {
            readNew(claim, ranges, store, chunk);
          }
          if (reading == Reading.FIRST || index == null) {
            listener.progress(phase, chunker.bytesDone(), chunker.totalBytes());
          } else {
            listener.progress(phase, bytesReplayed, index.bytes());
          }
          visitor.visit(chunk);
          chunk.release();
          finished.pass(chunk.ticket());
          Heap.makeRoom(0);
        }
      }
      visitor.finish();
    }

    private @Nullable Claim claim(Chunk chunk) throws IOException {
      try {
        lock.lockInterruptibly();
      } catch (InterruptedException e) {
        throw Workers.cancelled();
      }
      try {
        if (failed || !goesOn.getAsBoolean()) {
          return null;
        }
        failed = true;
        Claim claim = next(chunk);
        failed = false;
        return claim;
      } catch (BadRecordException e) {
        throw stats.explain(chunksCut, chunk, e);
      } finally {
        lock.unlock();
      }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private @Nullable Claim next(Chunk chunk) throws IOException, BadRecordException {
      for (ChunkIndex.Entry entry;
          cursor != null && (entry = cursor.next()) != null;
          nextNumber++) {
        bytesReplayed += entry.length();
        if (wanted.test(nextNumber)) {
          chunk.place(nextNumber++, nextTicket++);
          reloader.decode(entry, chunk);
          return new Claim(entry, -1, null);
        }
        leave(entry);
      }
      if (reading != Reading.FIRST || !chunker.hasNext()) {
        return null;
      }
      if (beforeInputs != null && requireNonNull(chunker.nextSource()).isMain()) {
        stats.awaitChunks(chunksCut);
        readers.close();
        beforeInputs.run();
        beforeInputs = null;
      }
      chunk.place(nextNumber++, nextTicket++);
      RangeReader.Range range = chunker.next(chunk);
      return new Claim(null, chunksCut++, range);
    }

    private void leave(ChunkIndex.Entry entry) throws IOException {
      if (reading == Reading.LAST) {
        entry.release();
      }
    }

    private void readNew(
        Claim claim, RangeReader ranges, ChunkIndex.@Nullable Store store, Chunk chunk)
        throws IOException {
      try {
        if (claim.range() != null) {
          ranges.read(claim.range(), chunk);
        }
        chunk.split();
        KindHistogram histogram = histograms.start(chunk.source().marks());
        KeyCheck.Finding finding = chunk.findKeys(histogram);
        chunk.checkLimits();
        ChunkIndex.Entry entry = store == null ? null : Reloader.describe(chunk, store);
        Source source = chunk.source();
        stats.count(
            claim.serial(),
            chunk,
            finding,
            () -> {
              if (histogram != null) {
                histograms.add(source.name(), source.marks(), histogram);
              }
              if (index != null && entry != null) {
                index.add(entry);
              }
            });
      } catch (BadRecordException e) {
        throw stats.explain(claim.serial(), chunk, e);
      }
    }
  }
}
