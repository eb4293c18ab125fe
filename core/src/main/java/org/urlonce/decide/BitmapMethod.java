package org.urlonce.decide;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ChunkVisitor;

/**
 * Keeps a record if the bit that its key hashes to was clear. One pass and no temporary file, but
 * <b>lossy</b>: of distinct keys with one hash, only the first is kept.
 */
public final class BitmapMethod implements Deduplicator {

  private static final int DEFAULT_BITS = 32;

  /** A shard's bitmap has at most 2 to this power bits, the most that one array can hold. */
  private static final int LARGEST_SHARD = 36;

  private final ChunkReader reader;
  private final int bits;
  private final int bitsInShard;
  private final ShardPipeline pipeline;
  private final Bitmap[] shards;

  private BitmapMethod(ChunkReader reader, int bits, int threads) {
    this.reader = reader;
    int shardBits =
        Math.max(Math.min(bits, ShardPipeline.shardBitsFor(threads)), bits - LARGEST_SHARD);
    this.bits = bits;
    this.bitsInShard = bits - shardBits;
    this.pipeline = new ShardPipeline(Bitmap.HASH, shardBits);
    this.shards =
        Stream.generate(() -> new Bitmap(1L << bitsInShard))
            .limit(1L << shardBits)
            .toArray(Bitmap[]::new);
  }

  /** Whether this method can do a job. It can only keep first occurrences, in input order. */
  public static boolean serves(Set<Need> needs) {
    return Set.of(Need.DUPLICATES).containsAll(needs);
  }

  /**
   * Returns this method if its bitmap fits the budget, and otherwise a {@link RangedBitmapMethod},
   * which handles one range of hashes at a time.
   */
  public static Deduplicator of(Workspace work) {
    int bits = requireNonNullElse(work.job().resources().bitmapBits(), DEFAULT_BITS);
    return (1L << bits) / Byte.SIZE <= work.budget().bytes()
        ? new BitmapMethod(work.reader(), bits, work.budget().threads())
        : new RangedBitmapMethod(work, bits);
  }

  @Override
  public Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    reader.stream(() -> true, () -> settler().then(outputs.get()));
    return Optional.empty();
  }

  @Override
  public long estimatedLoss() {
    return Bitmap.estimateLoss(
        Arrays.stream(shards).mapToLong(Bitmap::bitsSet).sum(), bits, reader.stats().records());
  }

  private ChunkVisitor settler() {
    ShardPipeline.Runner runner = pipeline.new Runner();
    return chunk ->
        runner.run(
            chunk,
            Verdict.NO_KEY,
            (shard, records, hashes, from, to) ->
                settle(shards[shard], records, hashes, from, to, chunk.verdicts()));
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
