package org.urlonce.decide;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeySteps;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.work.Turnstile;

/**
 * One thread's part in the {@link SecondRead}. For each link from one of its records, a chunk sends
 * that record's key to the later record. It then waits until all earlier chunks have sent their
 * keys, and compares the keys that it received with its own. A record that receives a key equal to
 * its own is a duplicate.
 */
final class Comparer implements ChunkVisitor {
  private final ChunkShuffle.Port links;
  private final ChunkShuffle.Port keys;
  private final Turnstile sent;
  private final Settler settler;
  private final @Nullable KeySteps rules;
  private final List<Mismatch> mismatches = new ArrayList<>();
  private final Slice key = new Slice();
  private final Slice own = new Slice();

  /**
   * A record whose key differs from an earlier key with the same fingerprint, and that earlier key.
   */
  record Mismatch(int record, Slice earlier) {}

  /** Receives every chunk with its mismatches. Nearly all chunks have none. */
  interface Settler {
    void settle(Chunk chunk, List<Mismatch> mismatches) throws IOException;
  }

  /**
   * One thread's comparer.
   *
   * @param sent a turnstile that all threads of the pass share
   * @param rules if all records are lines, the steps that make a key of one. Lines are then sent in
   *     place of their keys, since most repeats are equal before any rule is applied.
   */
  Comparer(
      ChunkShuffle links,
      ChunkShuffle keys,
      Turnstile sent,
      @Nullable KeySteps rules,
      Settler settler) {
    this.rules = rules;
    this.links = links.new Port();
    this.keys = keys.new Port();
    this.sent = sent;
    this.settler = settler;
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    links.enter(chunk);
    keys.enter(chunk);
    links.receive(chunk, messages -> sendAll(chunk, messages));
    sent.pass(chunk.ticket());
    sent.await(chunk.ticket());
    keys.receive(chunk, messages -> compareAll(chunk, messages));
    settler.settle(chunk, mismatches);
    mismatches.clear();
    key.clear();
    own.clear();
  }

  private void sendAll(Chunk chunk, Slice messages) throws IOException {
    while (!messages.isEmpty()) {
      int record = ChunkShuffle.takeRecord(messages);
      long later = chunk.position(record) + ChunkShuffle.takeNumber(messages);
      if (rules != null) {
        chunk.records().text(record, key);
      } else {
        chunk.key(record, key);
      }
      if (Chunk.numberOf(later) != chunk.number()) {
        keys.post(later, key);
      } else {
        compare(chunk, Chunk.indexOf(later), chunk.keep(key));
      }
    }
  }

  private void compareAll(Chunk chunk, Slice messages) {
    while (!messages.isEmpty()) {
      compare(chunk, ChunkShuffle.takeRecord(messages), messages.takeSized(key));
    }
  }

  private void compare(Chunk chunk, int record, Slice earlier) {
    if (isRepeat(chunk, record, earlier)) {
      chunk.verdicts()[record] = Verdict.DUPLICATE;
    } else {
      mismatches.add(new Mismatch(record, Slice.of(earlier.toArray())));
    }
  }

  /**
   * Whether a record has the same key as an earlier one. If not, {@code earlier} is left pointing
   * at the earlier key, even if a line was sent.
   */
  private boolean isRepeat(Chunk chunk, int record, Slice earlier) {
    if (rules != null) {
      if (chunk.records().text(record, own).sameBytes(earlier)) {
        return true;
      }
      rules.ofLine(earlier);
    }
    return chunk.key(record, own) && own.sameBytes(earlier);
  }
}
