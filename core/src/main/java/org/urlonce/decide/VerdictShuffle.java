package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.urlonce.bytes.Slice;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.spill.PagePool;

/** Takes verdicts in any order, and hands them to their chunks when the input is read again. */
public final class VerdictShuffle implements Closeable {
  private final ChunkShuffle shuffle;
  private final long usual;

  /**
   * A shuffle for about so many chunks.
   *
   * @param usual the verdict on a record that gets none
   */
  public VerdictShuffle(PagePool pool, long chunks, int threads, long usual) {
    this.shuffle = new ChunkShuffle(pool, chunks, threads);
    this.usual = usual;
  }

  public final class Sender implements VerdictSink {
    private final ChunkShuffle.Port port = shuffle.new Port();

    @Override
    public void send(long position, long verdict) throws IOException {
      if (verdict != usual) {
        port.post(position, verdict - Verdict.NO_KEY);
      }
    }

    @Override
    public void finish() {
      port.finish();
    }
  }

  /** A visitor that fills in each chunk's verdicts. */
  public ChunkVisitor receiver() {
    ChunkShuffle.Port port = shuffle.new Port();
    return chunk -> {
      long[] verdicts = chunk.verdicts();
      Arrays.fill(verdicts, 0, chunk.count(), usual);
      port.enter(chunk);
      port.receive(chunk, messages -> fill(verdicts, messages));
    };
  }

  private static void fill(long[] verdicts, Slice messages) {
    while (!messages.isEmpty()) {
      verdicts[ChunkShuffle.takeRecord(messages)] =
          ChunkShuffle.takeNumber(messages) + Verdict.NO_KEY;
    }
  }

  @Override
  public void close() throws IOException {
    shuffle.close();
  }
}
