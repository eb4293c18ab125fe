package org.urlonce.decide;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.urlonce.Size;
import org.urlonce.UsageException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * The bitmap method, with the same result, for a bitmap that is larger than the memory.
 *
 * <p>The pass over the input settles the first range of hash values. Every other record leaves its
 * hash and position in a shuffle, addressed to its range. Each later pass reads what was left for
 * one range, so a range that got nothing has no pass.
 */
final class RangedBitmapMethod implements Deduplicator {
  private static final int MOST_PASSES = 64;
  private static final double BITMAP_SHARE = 0.6;
  private final Workspace work;
  private final int bits;
  private final long rangeSize;
  private final Bitmap bitmap;
  private final Turnstile order = new Turnstile();
  private final Bytes message = new Bytes();
  private long bitsSet;

  RangedBitmapMethod(Workspace work, int bits) {
    Budget budget = work.budget();
    Size memory = work.job().resources().memory();
    this.work = work;
    this.bits = bits;
    this.rangeSize = Math.min((long) (budget.bytes() * BITMAP_SHARE), 1L << 33) * Byte.SIZE;
    long passes = ((1L << bits) - 1) / rangeSize + 1;
    if (passes > MOST_PASSES) {
      // The budget is a larger share of a larger memory, so this is enough.
      double lacking =
          (double) (1L << bits) / Byte.SIZE / MOST_PASSES / BITMAP_SHARE - budget.bytes();
      Size needed = Size.mebibytes((long) Math.ceil((memory.bytes() + 2 * lacking) / (1 << 20)));
      throw new UsageException(
          "a bitmap of 2^"
              + bits
              + " bits would take "
              + passes
              + " passes, and "
              + MOST_PASSES
              + " are the most; it needs --memory "
              + needed
              + " or fewer --bitmap-bits");
    }
    this.bitmap = new Bitmap(rangeSize);
  }

  @Override
  public Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException {
    PagePool pool = work.pool(1 - BITMAP_SHARE);
    try (VerdictShuffle verdicts =
            new VerdictShuffle(
                pool, work.expectedChunks(), work.budget().threads(), Verdict.DUPLICATE);
        Shuffle leftOver = new Shuffle(pool)) {
      // One writer, used in input order, keeps each range's records in that order.
      ShuffleWriter writer = leftOver.writer();
      VerdictShuffle.Sender sender = verdicts.new Sender();
      work.reader().read(chunks, () -> firstRange(sender, writer));
      settleOtherRanges(leftOver, sender);
      sender.finish();
      Supplier<ChunkVisitor> outputs = delivery.start();
      work.reader().replayInputs(chunks, () -> verdicts.receiver().then(outputs.get()));
    }
    return Optional.empty();
  }

  @Override
  public long estimatedLoss() {
    return Bitmap.estimateLoss(bitsSet, bits, work.reader().stats().records());
  }

  private ChunkVisitor firstRange(VerdictShuffle.Sender verdicts, ShuffleWriter leftOver) {
    ChunkHashes hashes = new ChunkHashes(Bitmap.HASH);
    return chunk -> {
      hashes.fill(chunk);
      order.inTurn(chunk.ticket(), () -> settleFirstRange(chunk, hashes, verdicts, leftOver));
    };
  }

  private void settleFirstRange(
      Chunk chunk, ChunkHashes hashes, VerdictShuffle.Sender verdicts, ShuffleWriter leftOver)
      throws IOException {
    Slice noBody = new Slice();
    for (int record = 0, next = 0; record < chunk.count(); record++) {
      if (next == hashes.count() || hashes.record(next) != record) {
        verdicts.send(chunk.position(record), Verdict.NO_KEY);
        continue;
      }
      long bit = hashes.hash(next++) >>> (Long.SIZE - bits);
      if (bit < rangeSize) {
        verdicts.send(chunk.position(record), claim(bit));
      } else {
        leftOver.post(
            (int) (bit / rangeSize),
            message.clear().addVarLong(bit % rangeSize).addVarLong(chunk.position(record)),
            noBody);
      }
    }
  }

  private void settleOtherRanges(Shuffle leftOver, VerdictShuffle.Sender verdicts)
      throws IOException {
    Bytes buffer = new Bytes();
    Slice messages = new Slice();
    for (int range : leftOver.largestFirst()) {
      bitmap.clear();
      for (ShuffleReader reader = leftOver.take(range, buffer);
          reader.next(messages);
          Workers.checkInterrupt()) {
        while (!messages.isEmpty()) {
          long verdict = claim(messages.takeVarLong());
          verdicts.send(messages.takeVarLong(), verdict);
        }
      }
    }
  }

  private long claim(long bit) {
    long verdict = bitmap.claim(bit);
    bitsSet += verdict;
    return verdict;
  }
}
