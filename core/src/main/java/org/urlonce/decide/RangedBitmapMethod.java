package org.urlonce.decide;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.Method;
import org.urlonce.Size;
import org.urlonce.UsageException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Visitor;
import org.urlonce.spill.Inbox;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;

/**
 * The bitmap method, with the same result, for a bitmap that is larger than the memory.
 *
 * <p>The pass over the input settles the first range of hash values. Every other record leaves its
 * hash and position in a shuffle, addressed to its range. Each later pass reads what was left for
 * one range, so a range that got nothing has no pass.
 */
final class RangedBitmapMethod implements Decider {
  private static final int MOST_PASSES = 64;
  private static final double BITMAP_SHARE = 0.6;
  private static final double OUTBOX_SHARE = 0.2;
  private static final int FAN_IN = 1024;

  private final int bits;
  private final long rangeSize;
  private final TempSpace space;
  private final int outboxBytes;
  private final Bitmap bitmap;
  private final Turnstile order = new Turnstile();
  private final Bytes message = new Bytes();
  private long keys;

  RangedBitmapMethod(int bits, Size memory, TempSpace space, Budget budget) {
    this.bits = bits;
    this.rangeSize = Math.min((long) (budget.bytes() * BITMAP_SHARE), 1L << 33) * Byte.SIZE;
    this.space = space;
    this.outboxBytes = new Budget(budget.bytes(), 1).share(OUTBOX_SHARE).perThread();
    this.bitmap = new Bitmap(rangeSize);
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
  }

  @Override
  public String name() {
    return Method.BITMAP.toString();
  }

  @Override
  public boolean decide(ChunkReader passes, Delivery delivery) throws IOException {
    try (VerdictShuffle mail = new VerdictShuffle(space, new Budget(outboxBytes, 1))) {
      VerdictShuffle.Sender verdicts = mail.new Sender();
      try (Shuffle leftOver = new Shuffle(space, outboxBytes, FAN_IN)) {
        // One outbox, used in input order, keeps each range's records in that order.
        ShuffleWriter outbox = leftOver.outbox();
        passes.read(() -> chunk -> settleFirstRange(chunk, verdicts, outbox));
        outbox.finish();
        settleOtherRanges(leftOver, verdicts);
      }
      verdicts.finish();
      Supplier<Visitor> outputs = delivery.start();
      passes.replay(() -> mail.receiver(outputs.get()));
    }
    keys = passes.census().records();
    return true;
  }

  @Override
  public long estimatedLoss() {
    return Bitmap.estimateLoss(bitmap.bitsSet(), bits, keys);
  }

  private void settleFirstRange(Chunk chunk, VerdictShuffle.Sender verdicts, ShuffleWriter leftOver)
      throws IOException {
    long[] hashes = chunk.verdicts();
    Slice key = new Slice();
    for (int record = 0; record < chunk.count(); record++) {
      hashes[record] =
          chunk.key(record, key) ? Bitmap.HASH.of(key) >>> (Long.SIZE - bits) : Verdict.NO_KEY;
    }
    Slice noBody = new Slice();
    order.enter(chunk.ticket());
    for (int record = 0; record < chunk.count(); record++) {
      long hash = hashes[record];
      if (hash < rangeSize) {
        verdicts.send(
            chunk.position(record), hash == Verdict.NO_KEY ? Verdict.NO_KEY : bitmap.claim(hash));
      } else {
        message.clear().addVarLong(hash % rangeSize).addVarLong(chunk.position(record));
        leftOver.post((int) (hash / rangeSize), message, noBody);
      }
    }
    order.leave();
  }

  private void settleOtherRanges(Shuffle leftOver, VerdictShuffle.Sender verdicts)
      throws IOException {
    Bytes buffer = new Bytes();
    for (Inbox range; (range = leftOver.takeNext()) != null; ) {
      bitmap.clear();
      range.read(
          buffer,
          messages -> {
            while (!messages.isEmpty()) {
              long verdict = bitmap.claim(messages.takeVarLong());
              verdicts.send(messages.takeVarLong(), verdict);
            }
          });
    }
  }
}
