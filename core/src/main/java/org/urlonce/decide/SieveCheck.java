package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.urlonce.Keep;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.group.TallyTable;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Visitor;
import org.urlonce.spill.Shuffle;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;

/**
 * The sieve's second pass: compares each suspect with the record that it seemed to repeat.
 *
 * <p>One that differs was accused falsely. All its equals were mailed to the same chunk, so the
 * first of them is found there and then. It lies in this chunk or a later one, and waits in a queue
 * to be restored. If the falsely accused outgrow their memory, the method gives up.
 */
final class SieveCheck {
  private static final int BYTES_PER_RESTORED = 48;

  private final Judge judge;
  private final Budget budget;
  private final KeyHash hash;
  private final Turnstile order = new Turnstile();
  private final PriorityQueue<Restored> restored =
      new PriorityQueue<>(Comparator.comparingLong(Restored::position));
  private boolean gaveUp;

  private record Restored(long position, long count) {}

  SieveCheck(Judge judge, Budget budget, KeyHash hash) {
    this.judge = judge;
    this.budget = budget;
    this.hash = hash;
  }

  boolean run(ChunkReader passes, Shuffle mail, Delivery delivery) throws IOException {
    Supplier<Visitor> outputs = delivery.start();
    passes.replayAll(() -> new Checker(passes, mail, outputs.get()));
    return !gaveUp;
  }

  /** Until the last step, a record's verdict is its count so far, or {@link Verdict#NO_KEY}. */
  private final class Checker extends Recipient {
    private final ChunkReader passes;

    private final TallyTable accused =
        new TallyTable(budget.share(0.5).perThread(), hash, Keep.FIRST);
    private final Tally tally = new Tally();
    private boolean overflowed;

    Checker(ChunkReader passes, Shuffle mail, Visitor output) {
      super(mail, output);
      this.passes = passes;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      long[] counts = chunk.verdicts();
      Arrays.fill(counts, 0, chunk.count(), 1);
      readInbox(messages -> check(chunk, messages));
      if (restore(chunk)) {
        for (int record = 0; record < chunk.count(); record++) {
          counts[record] =
              counts[record] == Verdict.NO_KEY
                  ? judge.verdict(1, Tally.NO_KEY)
                  : judge.verdict(counts[record], 0);
        }
        output.visit(chunk);
      }
    }

    private void check(Chunk chunk, Slice messages) {
      long[] counts = chunk.verdicts();
      Slice suspect = new Slice();
      Slice first = new Slice();
      while (!messages.isEmpty()) {
        int record = messages.takeVarInt() - 1;
        if (record + 1 == SieveMethod.NOTE) {
          readNote(messages.takeSized(new Slice()), counts);
          continue;
        }
        long position = messages.takeVarLong();
        messages.takeSized(suspect);
        if (chunk.key(record, first) && first.sameBytes(suspect)) {
          counts[record]++;
        } else {
          overflowed |= !accused.add(new Slice().set(suspect), tally.set(position, 1, 0));
        }
      }
    }

    private void readNote(Slice note, long[] counts) {
      while (!note.isEmpty()) {
        int entry = note.takeVarInt();
        counts[entry >> 1] = (entry & 1) == 0 ? Verdict.DUPLICATE : Verdict.NO_KEY;
      }
    }

    /** Queues this chunk's finds and takes those that lie in it, or returns false to give up. */
    private boolean restore(Chunk chunk) throws IOException {
      order.enter(chunk.ticket());
      accused.drain(
          (key, first, payload) -> restored.add(new Restored(first.position, first.count)));
      if (!gaveUp && (overflowed || restored.size() > budget.bytes() / 4 / BYTES_PER_RESTORED)) {
        gaveUp = true;
        passes.markWritten(chunk.number());
        passes.stop();
      }
      while (!restored.isEmpty() && Chunk.numberOf(restored.peek().position()) == chunk.number()) {
        Restored record = restored.remove();
        chunk.verdicts()[Chunk.indexOf(record.position())] = record.count();
      }
      boolean goesOn = !gaveUp;
      order.leave();
      return goesOn;
    }
  }
}
