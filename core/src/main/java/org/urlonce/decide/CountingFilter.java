package org.urlonce.decide;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;

/**
 * Finds the "crowded" keys, which may have more records than a limit, by counting hashes. Keys that
 * share a counter are counted too high, but never too low. So all records of a key that is not
 * crowded survive, and only the records of crowded keys need to be ranked.
 */
public final class CountingFilter {
  private static final VarHandle COUNTS = MethodHandles.arrayElementVarHandle(byte[].class);

  /**
   * There is one counter for this many bytes of text, so most URLs have a counter to themselves.
   */
  private static final int TEXT_PER_COUNTER = 32;

  private final KeyHash hash;
  private final VerdictRule rule;
  private final long limit;
  private final byte[] counts;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private int touched;

  CountingFilter(Workspace work) {
    this.hash = work.hashes().get();
    this.rule = new VerdictRule(work.job().selection());
    this.limit = work.job().selection().limit();
    this.counts = Heap.bytes((int) bytes(work));
  }

  /**
   * Whether a record's verdict follows from its key's count alone, and the limit fits a counter.
   */
  public static boolean serves(Set<Need> needs, long limit) {
    return needs.contains(Need.LIMIT)
        && limit < Byte.MAX_VALUE
        && Collections.disjoint(
            needs, EnumSet.of(Need.COUNTS, Need.SUMS, Need.ONLY, Need.LISTS, Need.HISTORY));
  }

  /** The memory of the counters. */
  public static long bytes(Workspace work) {
    return Math.min(1 << 30, work.expectedBytes() / TEXT_PER_COUNTER + 1);
  }

  /** One thread's part in the first read. */
  ChunkVisitor counter() {
    ChunkHashes hashes = new ChunkHashes(hash);
    return chunk -> {
      prefetch(chunk, hashes);
      for (int i = 0; i < hashes.count(); i++) {
        int slot = slotOf(hashes.hash(i));
        long more = chunk.occurrences(hashes.record(i));
        byte count = counts[slot];
        while (count <= limit
            && !COUNTS.compareAndSet(
                counts, slot, count, (byte) Math.min(Byte.MAX_VALUE, count + more))) {
          count = (byte) COUNTS.getVolatile(counts, slot);
        }
      }
    };
  }

  /**
   * One thread's part in the second read. It feeds the crowded keys to a sink, and judges the rest.
   */
  ChunkVisitor feeder(KeySink crowded, VerdictSink verdicts) {
    ChunkHashes hashes = new ChunkHashes(hash);
    Tally tally = new Tally();
    Slice noPayload = new Slice();
    return new ChunkVisitor() {
      @Override
      public void visit(Chunk chunk) throws IOException {
        chunk.findRanks();
        prefetch(chunk, hashes);
        Slice key = new Slice();
        for (int record = 0, i = 0; record < chunk.count(); record++) {
          boolean hasKey = i < hashes.count() && hashes.record(i) == record;
          if (hasKey && counts[slotOf(hashes.hash(i++))] > limit) {
            chunk.key(record, key);
            crowded.accept(key, tally.of(chunk, record, 0), noPayload);
          } else if (chunk.source().isMain()) {
            verdicts.send(chunk.position(record), rule.verdict(1, hasKey ? 0 : Marks.NO_KEY));
          }
        }
      }

      @Override
      public void finish() throws IOException {
        crowded.finish();
        verdicts.finish();
      }
    };
  }

  private void prefetch(Chunk chunk, ChunkHashes hashes) {
    hashes.fill(chunk);
    int sum = 0;
    for (int i = 0; i < hashes.count(); i++) {
      sum += counts[slotOf(hashes.hash(i))];
    }
    touched = sum;
  }

  private int slotOf(long hashed) {
    return (int) (((hashed >>> 32) * counts.length) >>> 32);
  }
}
