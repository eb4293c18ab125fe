package org.urlonce.decide;

import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.KeyTable;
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
   * The work on a few keys of one shard: the records and their hashes from one index to another.
   */
  interface Leg {
    void run(int shard, int[] records, long[] hashes, int from, int to);
  }

  ShardPipeline(KeyHash hash, int shardBits) {
    this.hash = hash;
    this.shardBits = shardBits;
    this.turnstiles =
        Stream.generate(Turnstile::new).limit(1L << shardBits).toArray(Turnstile[]::new);
  }

  /** Enough shards that threads seldom wait for each other. */
  static int shardBitsFor(int threads) {
    return Math.min(6, Integer.SIZE - Integer.numberOfLeadingZeros(2 * threads - 1));
  }

  /** One thread's way through the shards. */
  final class Runner {
    /** The last entry is for records with no key. */
    private final int[] ends = new int[turnstiles.length + 1];

    private int[] records = {};
    private long[] hashes = {};

    /**
     * Hashes a chunk's keys and sorts them by shard, using its verdicts as scratch space. Those are
     * then {@code noKey} for records with no key, and undefined for the rest.
     */
    void prepare(Chunk chunk, long noKey) {
      if (records.length < chunk.count()) {
        records = Heap.ints(chunk.verdicts().length);
        hashes = Heap.longs(records.length);
      }
      BitSet keyless = hashAll(chunk);
      long[] verdicts = chunk.verdicts();
      for (int shard = 0, start = 0; shard < ends.length; shard++) {
        int size = ends[shard];
        ends[shard] = start;
        start += size;
      }
      for (int record = 0; record < chunk.count(); record++) {
        int place = ends[keyless.get(record) ? turnstiles.length : shardOf(verdicts[record])]++;
        records[place] = record;
        hashes[place] = verdicts[record];
      }
      keyless.stream().forEach(record -> verdicts[record] = noKey);
    }

    /** Takes the prepared chunk through the shards. */
    void run(Chunk chunk, Leg leg) throws InterruptedIOException {
      for (int shard = 0, from = 0; shard < turnstiles.length; from = ends[shard++]) {
        turnstiles[shard].enter(chunk.ticket());
        for (; from < ends[shard]; from += BATCH) {
          leg.run(shard, records, hashes, from, Math.min(ends[shard], from + BATCH));
        }
        turnstiles[shard].leave();
      }
    }

    private BitSet hashAll(Chunk chunk) {
      Arrays.fill(ends, 0);
      long[] unsorted = chunk.verdicts();
      BitSet keyless = new BitSet();
      Slice key = new Slice();
      for (int record = 0; record < chunk.count(); record++) {
        if (chunk.key(record, key)) {
          unsorted[record] = hash.of(key.array, key.from, key.to);
          ends[shardOf(unsorted[record])]++;
        } else {
          keyless.set(record);
        }
      }
      return keyless;
    }

    private int shardOf(long hashed) {
      return (int) (hashed >>> 1 >>> (Long.SIZE - 1 - shardBits));
    }
  }
}
