package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.key.Decimals;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.Sums;
import org.urlonce.spill.PagePool;

/** Takes verdicts in any order, and hands them to their chunks when the input is read again. */
public final class VerdictShuffle implements Closeable {
  private final ChunkShuffle shuffle;
  private final long usual;

  /**
   * A shuffle for about this many chunks.
   *
   * @param usual the verdict on a record that gets none
   */
  public VerdictShuffle(PagePool pool, long chunks, int threads, long usual) {
    this.shuffle = new ChunkShuffle(pool, chunks, threads);
    this.usual = usual;
  }

  public final class Sender implements VerdictSink {
    private final ChunkShuffle.Port port = shuffle.new Port();
    private final Bytes message = new Bytes();
    private final Slice body = new Slice();

    @Override
    public void send(long position, long verdict) throws IOException {
      if (verdict != usual) {
        port.post(position, verdict - Verdict.NO_KEY);
      }
    }

    @Override
    public void send(Tally survivor, long verdict) throws IOException {
      if (survivor.sumWords == 0 || !Verdict.isKept(verdict)) {
        send(survivor.position, verdict);
        return;
      }
      port.post(
          survivor.position,
          verdict - Verdict.NO_KEY,
          body.set(Decimals.write(survivor.sums, 0, survivor.sumWords, message.clear())));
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
      chunk.sums().start(chunk.count());
      port.receive(chunk, messages -> fill(verdicts, chunk.sums(), messages));
    };
  }

  /** Reads verdicts, and their sums if they have any. */
  private static void fill(long[] verdicts, Sums sums, Slice messages) {
    for (Slice body = new Slice(); !messages.isEmpty(); ) {
      int record = ChunkShuffle.takeRecord(messages);
      verdicts[record] = Verdict.take(messages.takeSized(body));
      Decimals.take(body, sums.words(), record * sums.width(), body.isEmpty() ? 0 : sums.width());
    }
  }

  @Override
  public void close() throws IOException {
    shuffle.close();
  }
}
