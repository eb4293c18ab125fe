package org.urlonce.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.urlonce.Listener;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Workers;

/** Takes a crew of threads over the chunks of the inputs, once or again. */
public final class ChunkReader {
  private final Limits limits;
  private final int threads;
  private final Listener listener;
  private final Chunker cutter;
  private final ChunkIndex journal;
  private final ReadStats census;
  private final Semaphore oversize = new Semaphore(1);
  private final List<Unsettled> unsettled = new ArrayList<>();

  private long chunksCut;
  private int firstUnwritten;
  private volatile boolean stopped;

  private record Unsettled(Source source, Bytes bytes) {}

  public ChunkReader(
      SourceReaders feeds,
      Catalog heads,
      Limits limits,
      int threads,
      TempSpace space,
      Listener listener) {
    this.limits = limits;
    this.threads = threads;
    this.listener = listener;
    this.cutter = new Chunker(feeds, limits, heads);
    this.journal = new ChunkIndex(space, feeds);
    this.census = new ReadStats(heads);
  }

  /** Reads with keys, and keeps no note of the chunks: they can never be read again. */
  public void stream(Supplier<? extends Visitor> visitors) throws IOException {
    new Pass("reading", 0, true, false).run(visitors);
  }

  /** Reads with keys: first the chunks that earlier passes noted, and then new ones. */
  public void read(Supplier<? extends Visitor> visitors) throws IOException {
    for (Unsettled chunk : unsettled) {
      journal.addWhole(chunk.source(), new Slice().set(chunk.bytes()));
    }
    unsettled.clear();
    new Pass("reading", 0, true, true).run(visitors);
  }

  /** Reads again the chunks of the inputs that are not written yet. Keys are found on demand. */
  public void replay(Supplier<? extends Visitor> visitors) throws IOException {
    new Pass("writing", Math.max(journal.listChunks(), firstUnwritten), false, false).run(visitors);
  }

  /** As {@link #replay}, but all chunks, those of lists included. */
  public void replayAll(Supplier<? extends Visitor> visitors) throws IOException {
    new Pass("writing", 0, false, false).run(visitors);
  }

  /** Ends the pass early. The chunks that threads hold already are still visited. */
  public void stop() {
    stopped = true;
  }

  /** Says that the chunks before this one are written, so that {@link #replay} leaves them out. */
  public void markWritten(int firstUnwritten) {
    this.firstUnwritten = firstUnwritten;
  }

  /** Keeps a streamed chunk for the next {@link #read}. Call it in input order. */
  public void putBack(Chunk chunk) {
    unsettled.add(new Unsettled(chunk.source(), new Bytes().add(chunk.bytes())));
  }

  /** Starts a list of keys with these marks, which later passes read before all else. */
  public KeyCarrier carry(long marks) {
    return new KeyCarrier(journal, limits.chunkBytes(), marks);
  }

  /** From now on, a pause in a pipe ends a batch, as if the input had ended. */
  public void stopAtPauses() {
    cutter.stopAtPauses();
  }

  /** Forgets the inputs so far and goes on after a pause. Returns false at their real end. */
  public boolean nextBatch() throws IOException {
    journal.forgetInputs();
    return cutter.nextBatch();
  }

  public boolean hasPaused() {
    return cutter.hasPaused();
  }

  /** The size of all sources, or -1 if that is not known. */
  public long totalBytes() {
    return cutter.totalBytes();
  }

  /** How much of {@link #totalBytes} has been cut into chunks. */
  public long bytesDone() {
    return cutter.bytesDone();
  }

  public ReadStats census() {
    return census;
  }

  /** One pass. Its threads take turns to fill their chunks, and do all else side by side. */
  private final class Pass {
    private static final long NOT_NEW = -1;
    private static final long END = -2;

    private final String phase;
    private final int first;
    private final boolean withKeys;
    private final boolean notes;
    private final ChunkIndex.Replay replay = journal.replay();
    private final Lock turn = new ReentrantLock();
    private int next;

    Pass(String phase, int first, boolean withKeys, boolean notes) {
      this.phase = phase;
      this.first = first;
      this.withKeys = withKeys;
      this.notes = notes;
    }

    void run(Supplier<? extends Visitor> visitors) throws IOException {
      stopped = false;
      for (; next < first; next++) {
        replay.next(null);
      }
      Workers.run(threads, () -> work(visitors.get()));
    }

    private void work(Visitor visitor) throws IOException {
      Chunk chunk = new Chunk(limits, oversize);
      for (long serial; (serial = claim(chunk, visitor)) != END; chunk.release()) {
        parse(chunk, serial);
        visitor.visit(chunk);
        Heap.makeRoom(0);
      }
      chunk.release();
      visitor.finish();
    }

    /** Fills the chunk. Returns its serial number among those cut, or else why it has none. */
    private long claim(Chunk chunk, Visitor visitor) throws IOException {
      try {
        turn.lockInterruptibly();
      } catch (InterruptedException e) {
        throw Workers.cancelled();
      }
      try {
        long serial = stopped ? END : fill(chunk);
        if (serial != END) {
          chunk.place(next, next++ - first);
          visitor.claim(chunk);
        }
        return serial;
      } catch (IOException | RuntimeException e) {
        stop();
        throw e;
      } finally {
        turn.unlock();
      }
    }

    private long fill(Chunk chunk) throws IOException {
      if (replay.next(chunk)) {
        if (!withKeys) {
          listener.progress(phase, replay.bytesDone(), journal.bytes());
        }
        return NOT_NEW;
      }
      try {
        if (!withKeys || !cutter.next(chunk)) {
          return END;
        }
      } catch (BadRecordException e) {
        throw census.explain(chunksCut, chunk, e);
      }
      if (notes) {
        journal.add(chunk);
      }
      listener.progress(phase, cutter.bytesDone(), cutter.totalBytes());
      return chunksCut++;
    }

    private void parse(Chunk chunk, long serial) throws IOException {
      try {
        chunk.split();
        int keys = withKeys ? chunk.findKeys() : 0;
        if (serial != NOT_NEW) {
          census.count(serial, chunk, keys);
        }
      } catch (BadRecordException e) {
        throw serial == NOT_NEW ? chunk.source().changed() : census.explain(serial, chunk, e);
      }
    }
  }
}
