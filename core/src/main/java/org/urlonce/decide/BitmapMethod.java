package org.urlonce.decide;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.work.Turnstile;

/**
 * Keeps a record if the bit that its key hashes to was clear. One pass and no temporary file, but
 * <b>lossy</b>: of distinct keys with one hash, only the first is kept.
 */
public final class BitmapMethod implements Deduplicator {

  private static final int DEFAULT_BITS = 32;

  private final ChunkReader reader;
  private final int bits;
  private final Bitmap bitmap;
  private final Turnstile order = new Turnstile();
  private long bitsSet;

  private BitmapMethod(ChunkReader reader, int bits) {
    this.reader = reader;
    this.bits = bits;
    this.bitmap = new Bitmap(1L << bits);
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
        ? new BitmapMethod(work.reader(), bits)
        : new RangedBitmapMethod(work, bits);
  }

  @Override
  public Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    reader.stream(() -> true, () -> new Settler().then(outputs.get()));
    return Optional.empty();
  }

  @Override
  public long estimatedLoss() {
    return Bitmap.estimateLoss(bitsSet, bits, reader.stats().records());
  }

  /**
   * One thread's work. A bit that is set already was set by an earlier chunk, so only the records
   * whose bits are clear wait for their chunk's turn.
   */
  private final class Settler implements ChunkVisitor {
    private final ChunkHashes hashes = new ChunkHashes(Bitmap.HASH);

    @Override
    public void visit(Chunk chunk) throws IOException {
      hashes.fill(chunk);
      long[] verdicts = chunk.verdicts();
      Arrays.fill(verdicts, 0, chunk.count(), Verdict.NO_KEY);
      for (int i = 0; i < hashes.count(); i++) {
        verdicts[hashes.record(i)] = bitmap.isClear(bitOf(i));
      }
      order.inTurn(chunk.ticket(), () -> claim(verdicts));
    }

    private void claim(long[] verdicts) {
      long claimed = 0;
      for (int i = 0; i < hashes.count(); i++) {
        if (verdicts[hashes.record(i)] == Verdict.KEPT) {
          verdicts[hashes.record(i)] = bitmap.claim(bitOf(i));
          claimed += verdicts[hashes.record(i)];
        }
      }
      bitsSet += claimed;
    }

    private long bitOf(int index) {
      return hashes.hash(index) >>> (Long.SIZE - bits);
    }
  }
}
