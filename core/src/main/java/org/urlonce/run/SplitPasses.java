package org.urlonce.run;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.decide.VerdictShuffle;
import org.urlonce.decide.VerdictSink;
import org.urlonce.disk.RandomFile;
import org.urlonce.group.Tally;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.Position;
import org.urlonce.read.source.Source;
import org.urlonce.run.plan.Planner;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Workers;
import org.urlonce.write.Counts;
import org.urlonce.write.Renderer;

/**
 * The two reads of one split, the same on one machine and on a cluster. What the second read needs
 * to know travels as messages that are addressed to the split.
 *
 * <pre>
 * index   = if the file can be copied, its records plus one and its checksum, else 0; its chunks
 * verdict = a tally with the position in the split and the sums, verdict
 * </pre>
 */
public final class SplitPasses implements Closeable {
  private static final int COPY_BYTES = 64 << 10;

  private final Source source;
  private final VerdictShuffle verdicts;
  private final VerdictShuffle.Sender sender;
  private final ChunkIndex chunks;
  private final Counts counts = new Counts();
  private long intactRecords = -1;
  private int checksum;

  /** Gets ready for the second read, by this many threads and in chunks of about this size. */
  public SplitPasses(Source source, PagePool pool, int threads, int chunkBytes) {
    this.source = source;
    this.verdicts =
        new VerdictShuffle(
            pool,
            Planner.expectedBytes(List.of(source)) / chunkBytes,
            Math.max(1, threads),
            Verdict.DUPLICATE);
    this.sender = verdicts.new Sender();
    this.chunks = new ChunkIndex(pool.space);
  }

  /** Does the first read of a split, and returns the index of its chunks. */
  public static Bytes readFirst(ChunkReader reader, TempSpace space, Supplier<ChunkVisitor> feeders)
      throws IOException {
    try (ChunkIndex chunks = new ChunkIndex(space)) {
      reader.read(chunks, feeders);
      if (chunks.size() > Position.MOST_CHUNKS) {
        throw new UrlOnceException("a compressed file has too much text for one thread; split it");
      }
      OptionalInt checksum = reader.checksumIfIntact();
      Bytes chunkIndex =
          new Bytes().addVarLong(checksum.isPresent() ? reader.stats().records() + 1 : 0);
      checksum.ifPresent(chunkIndex::addInt);
      return chunks.writeIndex(chunkIndex);
    }
  }

  /** Addresses each verdict to its split. */
  public static VerdictSink bySplit(ShuffleWriter writer) {
    Bytes message = new Bytes();
    Tally bare = new Tally();
    Tally sent = new Tally();
    return new VerdictSink() {
      @Override
      public void send(long position, long verdict) throws IOException {
        send(bare.set(position, 1, 0), verdict);
      }

      @Override
      public void send(Tally survivor, long verdict) throws IOException {
        if (verdict != Verdict.DUPLICATE) {
          long position = survivor.position;
          Verdict.add(
              verdict,
              sent.set(Position.inSplit(position), 1, 0)
                  .addSums(survivor)
                  .writeTo(message.clear()));
          writer.post(Position.splitOf(position), message.array(), 0, message.length());
        }
      }

      @Override
      public void finish() {
        writer.finish();
      }
    };
  }

  public void takeIndex(Slice chunkIndex) throws IOException {
    intactRecords = chunkIndex.takeVarLong() - 1;
    checksum = intactRecords < 0 ? 0 : chunkIndex.takeInt();
    chunks.addIndex(source, chunkIndex);
  }

  public void takeVerdicts(Slice messages) throws IOException {
    for (Tally survivor = new Tally(); !messages.isEmpty(); ) {
      survivor.takeFrom(messages);
      long verdict = Verdict.take(messages);
      counts.add(verdict);
      sender.send(survivor, verdict);
    }
  }

  /** The counts of the verdicts that were taken so far. */
  public Counts counts() {
    return counts;
  }

  /** Whether the split is a compressed file that loses no record, and needs no other change. */
  public boolean isIntact(Renderer renderer) {
    return counts.kept() == intactRecords && renderer.isVerbatim();
  }

  /** Copies a file that {@link #isIntact}, and fails if its bytes are not those that were read. */
  public void copyTo(IOSupplier<OutputStream> output) throws IOException {
    CRC32C copied = new CRC32C();
    byte[] buffer = new byte[(int) Math.min(COPY_BYTES, source.size())];
    try (RandomFile file = source.openRandom();
        OutputStream out = output.get()) {
      for (long at = 0; at < file.size(); at += buffer.length) {
        Workers.checkInterrupt();
        int count = (int) Math.min(buffer.length, file.size() - at);
        file.read(at, buffer, 0, count);
        copied.update(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    }
    if ((int) copied.getValue() != checksum) {
      throw source.changed();
    }
  }

  /** Does the second read, and gives each thread's visitor the chunks with their verdicts. */
  public void replay(ChunkReader reader, Supplier<ChunkVisitor> visitors) throws IOException {
    sender.finish();
    reader.replayLast(chunks, 0, () -> true, () -> verdicts.receiver().then(visitors.get()));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(verdicts, chunks);
  }
}
