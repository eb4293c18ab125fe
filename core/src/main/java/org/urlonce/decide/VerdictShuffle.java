package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Chunk;
import org.urlonce.read.Visitor;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Takes verdicts in any order, and hands them to their chunks when the input is read again. A
 * record that gets none is a duplicate. A message is the record's index and the verdict.
 */
public final class VerdictShuffle implements Closeable {
  /**
   * A run holds only a few bytes for each chunk, so it pays to merge them early. This is for all
   * threads.
   */
  private static final int MOST_RUNS = 32;

  /** Larger outboxes would only sort more slowly. */
  private static final int LARGEST_OUTBOX = 64 << 20;

  private final Shuffle shuffle;

  public VerdictShuffle(TempSpace space, Budget budget) {
    shuffle =
        new Shuffle(
            space,
            Math.min(budget.perThread(), LARGEST_OUTBOX),
            Math.max(3, MOST_RUNS / budget.threads()));
  }

  /** One thread's way in. */
  public final class Sender {
    private final ShuffleWriter outbox = shuffle.outbox();
    private final Bytes message = new Bytes();
    private final Slice noBody = new Slice();

    public void send(long position, long verdict) throws IOException {
      if (verdict != Verdict.DUPLICATE) {
        Verdict.add(verdict, message.clear().addVarLong(Chunk.indexOf(position)));
        outbox.post(Chunk.numberOf(position), message, noBody);
      }
    }

    public void finish() throws IOException {
      outbox.finish();
    }
  }

  /** A visitor that fills in each chunk's verdicts, and passes it on. */
  public Visitor receiver(Visitor output) {
    return new Recipient(shuffle, output) {
      @Override
      public void visit(Chunk chunk) throws IOException {
        long[] verdicts = chunk.verdicts();
        Arrays.fill(verdicts, 0, chunk.count(), Verdict.DUPLICATE);
        readInbox(
            messages -> {
              while (!messages.isEmpty()) {
                verdicts[messages.takeVarInt()] = Verdict.take(messages);
              }
            });
        output.visit(chunk);
      }
    };
  }

  @Override
  public void close() throws IOException {
    shuffle.close();
  }
}
