package org.urlonce.decide;

import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.read.Chunk;
import org.urlonce.work.Turnstile;

/**
 * Takes all keys through a table in input order, and yet on all threads at once.
 *
 * <p>The table is cut into shards by the top bits of the hash. A chunk visits them in turn, each
 * just after the chunk before it. So every shard sees its keys in input order, and the first to
 * come is the first occurrence.
 */
final class ShardPipeline {
  private static final int BATCH = KeyTable.BATCH;

  private final KeyHash hash;
  private final int shardBits;
  private final Turnstile[] turnstiles;

  /**
   * The work on a few keys of one shard: the records and hashes at indexes {@code from} up to
   * {@code to}.
   */
  interface Step {
    void run(int shard, int[] records, long[] hashes, int from, int to);
  }

  ShardPipeline(KeyHash hash, int shardBits) {
    this.hash = hash;
    this.shardBits = shardBits;
    this.turnstiles =
        Stream.generate(Turnstile::new).limit(1L << shardBits).toArray(Turnstile[]::new);
  }

  /**
   * How many bits of the hash pick a shard. There are enough shards that threads seldom wait for
   * each other.
   */
  static int shardBitsFor(int threads) {
    return Math.min(6, Integer.SIZE - Integer.numberOfLeadingZeros(2 * threads - 1));
  }

  /** One thread's way through the shards. */
  final class Runner {
    private final ChunkHashes unsorted = new ChunkHashes(hash);
    private final int[] ends = new int[turnstiles.length];
    private int[] records = {};
    private long[] hashes = {};

    /**
     * Takes a chunk's keys through the shards, and gives the verdict {@code noKey} to records that
     * have no key. Returns how many records have a key.
     */
    int run(Chunk chunk, long noKey, Step step) throws InterruptedIOException {
      unsorted.fill(chunk);
      if (unsorted.count() < chunk.count()) {
        Arrays.fill(chunk.verdicts(), 0, chunk.count(), noKey);
      }
      sortByShard();
      for (int shard = 0, from = 0; shard < turnstiles.length; from = ends[shard++]) {
        turnstiles[shard].await(chunk.ticket());
        for (; from < ends[shard]; from += BATCH) {
          step.run(shard, records, hashes, from, Math.min(ends[shard], from + BATCH));
        }
        turnstiles[shard].pass(chunk.ticket());
      }
      return unsorted.count();
    }

    private void sortByShard() {
      if (records.length < unsorted.count()) {
        records = Heap.ints(unsorted.count() + unsorted.count() / 8);
        hashes = Heap.longs(records.length);
      }
      Arrays.fill(ends, 0);
      for (int i = 0; i < unsorted.count(); i++) {
        ends[shardOf(unsorted.hash(i))]++;
      }
      for (int shard = 0, start = 0; shard < ends.length; shard++) {
        int size = ends[shard];
        ends[shard] = start;
        start += size;
      }
      for (int i = 0; i < unsorted.count(); i++) {
        int place = ends[shardOf(unsorted.hash(i))]++;
        records[place] = unsorted.record(i);
        hashes[place] = unsorted.hash(i);
      }
    }

    private int shardOf(long hashed) {
      return (int) (hashed >>> 1 >>> (Long.SIZE - 1 - shardBits));
    }
  }
}
