package org.urlonce.decide;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeySteps;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.work.Turnstile;

/**
 * One thread's part in the {@link SecondRead}. For each link from one of its records, a chunk sends
 * that record's key to the later record. It then waits until all earlier chunks have sent their
 * keys, and compares the keys that it received with its own. Each key comes with marks: those of
 * its list, or {@link Marks#SETTLED} if it is from an input. A record's verdict follows from the
 * marks of the keys that equal its own.
 */
final class Comparer implements ChunkVisitor {
  private final ChunkShuffle.Port links;
  private final ChunkShuffle.Port keys;
  private final Turnstile sent;
  private final VerdictRule rule;
  private final Settler settler;
  private final @Nullable KeySteps lineSteps;
  private final List<Mismatch> mismatches = new ArrayList<>();
  private final Slice key = new Slice();
  private final Slice own = new Slice();

  /** For each record, the marks of the equal keys that it has received. */
  private long[] received = {};

  /**
   * A record whose key differs from an earlier key with the same fingerprint, and that earlier key
   * with its marks.
   */
  record Mismatch(int record, Slice earlier, long marks) {}

  /**
   * Receives every chunk with its mismatches. Nearly all chunks have none. {@code received} has
   * each record's marks from equal keys.
   */
  interface Settler {
    void settle(Chunk chunk, List<Mismatch> mismatches, long[] received) throws IOException;
  }

  /**
   * One thread's comparer.
   *
   * @param sent a turnstile that all threads of the pass share
   * @param lineSteps if all records are lines, the steps that make a key of one. Lines are then
   *     sent in place of their keys, since most repeats are equal before any rule is applied.
   */
  Comparer(
      ChunkShuffle links,
      ChunkShuffle keys,
      Turnstile sent,
      VerdictRule rule,
      @Nullable KeySteps lineSteps,
      Settler settler) {
    this.lineSteps = lineSteps;
    this.links = links.new Port();
    this.keys = keys.new Port();
    this.sent = sent;
    this.rule = rule;
    this.settler = settler;
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    received = received.length < chunk.count() ? Heap.longs(chunk.verdicts().length) : received;
    Arrays.fill(received, 0, chunk.count(), 0);
    links.enter(chunk);
    keys.enter(chunk);
    links.receive(chunk, messages -> sendAll(chunk, messages));
    sent.pass(chunk.ticket());
    sent.await(chunk.ticket());
    keys.receive(chunk, messages -> compareAll(chunk, messages));
    settler.settle(chunk, mismatches, received);
    mismatches.clear();
    key.clear();
    own.clear();
  }

  private void sendAll(Chunk chunk, Slice messages) throws IOException {
    boolean isInput = chunk.source().isMain();
    while (!messages.isEmpty()) {
      int record = ChunkShuffle.takeRecord(messages);
      long later = chunk.position(record) + ChunkShuffle.takeNumber(messages);
      long marks = isInput ? Marks.SETTLED : chunk.marks(record);
      if (lineSteps != null) {
        chunk.records().text(record, key);
      } else {
        chunk.key(record, key);
      }
      if (Chunk.numberOf(later) != chunk.number()) {
        keys.post(later, marks, key);
      } else {
        compare(chunk, Chunk.indexOf(later), marks, chunk.keep(key));
      }
    }
  }

  private void compareAll(Chunk chunk, Slice messages) {
    while (!messages.isEmpty()) {
      int record = ChunkShuffle.takeRecord(messages);
      compare(chunk, record, messages.takeSized(key).takeVarLong(), key);
    }
  }

  private void compare(Chunk chunk, int record, long marks, Slice earlier) {
    if (isRepeat(chunk, record, earlier)) {
      received[record] |= marks;
      chunk.verdicts()[record] = rule.verdict(1, received[record]);
    } else {
      mismatches.add(new Mismatch(record, Slice.of(earlier.toArray()), marks));
    }
  }

  /**
   * Whether a record has the same key as an earlier one. If not, {@code earlier} is left pointing
   * at the earlier key, even if a line was sent.
   */
  private boolean isRepeat(Chunk chunk, int record, Slice earlier) {
    if (lineSteps != null) {
      if (chunk.records().text(record, own).sameBytes(earlier)) {
        return true;
      }
      lineSteps.ofLine(earlier);
    }
    return chunk.key(record, own) && own.sameBytes(earlier);
  }
}
