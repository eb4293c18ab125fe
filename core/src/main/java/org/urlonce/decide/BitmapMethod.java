package org.urlonce.decide;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.urlonce.Method;
import org.urlonce.Resources;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Visitor;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Keeps a record if the bit that its key hashes to was clear. One pass and no temporary file, but
 * <b>lossy</b>: of distinct keys with one hash, only the first is kept.
 */
public final class BitmapMethod implements Decider {
  private static final int DEFAULT_BITS = 32;

  /** The most bits of one shard that an array can hold. */
  private static final int LARGEST_SHARD = 36;

  private final int bits;
  private final int bitsInShard;
  private final ShardPipeline relay;
  private final Bitmap[] shards;
  private long keys;

  private BitmapMethod(int bits, int threads) {
    int shardBits =
        Math.max(Math.min(bits, ShardPipeline.shardBitsFor(threads)), bits - LARGEST_SHARD);
    this.bits = bits;
    this.bitsInShard = bits - shardBits;
    this.relay = new ShardPipeline(Bitmap.HASH, shardBits);
    this.shards =
        Stream.generate(() -> new Bitmap(1L << bitsInShard))
            .limit(1L << shardBits)
            .toArray(Bitmap[]::new);
  }

  /**
   * This method if its bitmap fits the budget, and otherwise the one that takes a range at a time.
   */
  public static Decider of(Resources resources, TempSpace space, Budget budget) {
    int bits = requireNonNullElse(resources.bitmapBits(), DEFAULT_BITS);
    return (1L << bits) / Byte.SIZE <= budget.bytes()
        ? new BitmapMethod(bits, budget.threads())
        : new RangedBitmapMethod(bits, resources.memory(), space, budget);
  }

  @Override
  public String name() {
    return Method.BITMAP.toString();
  }

  @Override
  public boolean decide(ChunkReader passes, Delivery delivery) throws IOException {
    Supplier<Visitor> outputs = delivery.start();
    passes.stream(() -> worker(outputs.get()));
    keys = passes.census().records();
    return true;
  }

  @Override
  public long estimatedLoss() {
    return Bitmap.estimateLoss(Arrays.stream(shards).mapToLong(Bitmap::bitsSet).sum(), bits, keys);
  }

  private Visitor worker(Visitor output) {
    ShardPipeline.Runner runner = relay.new Runner();
    return new Visitor() {
      @Override
      public void visit(Chunk chunk) throws IOException {
        runner.prepare(chunk, Verdict.NO_KEY);
        runner.run(
            chunk,
            (shard, records, hashes, from, to) ->
                settle(shards[shard], records, hashes, from, to, chunk.verdicts()));
        output.visit(chunk);
      }

      @Override
      public void finish() throws IOException {
        output.finish();
      }
    };
  }

  private void settle(
      Bitmap shard, int[] records, long[] hashes, int from, int to, long[] verdicts) {
    int shift = Long.SIZE - bits;
    long mask = (1L << bitsInShard) - 1;
    for (int i = from; i < to; i++) {
      hashes[i] = hashes[i] >>> shift & mask;
    }
    shard.prefetch(hashes, from, to);
    for (int i = from; i < to; i++) {
      verdicts[records[i]] = shard.claim(hashes[i]);
    }
  }
}
