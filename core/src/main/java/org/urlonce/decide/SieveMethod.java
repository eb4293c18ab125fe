package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import org.urlonce.Job;
import org.urlonce.Method;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Visitor;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Proves most keys new by their fingerprints, and spills only the rest.
 *
 * <p>In the first pass, a key whose fingerprint is new is certainly new. Any other is a suspect,
 * and is mailed to the chunk where that fingerprint first came. In the second pass, {@link
 * SieveCheck} compares each chunk's mail with its records just before they are written.
 *
 * <pre>
 * suspect = index of the record that it seems to repeat plus one, its own position, its key
 * note    = 0, then for the chunk's own suspects and records with no key: index, doubled, plus one
 *           if it has no key
 * </pre>
 *
 * It serves first occurrences, with their counts. If its table fills, it gives up.
 */
public final class SieveMethod implements Decider {
  static final int NOTE = 0;

  /** For all threads. Each costs every chunk a read. */
  private static final int MOST_RUNS = 128;

  private static final long KEYLESS = -2;

  /** The part of the memory for mail. The fewer runs it makes, the fewer reads each chunk needs. */
  private static final double MAIL_SHARE = 0.14;

  private final Job job;
  private final TempSpace space;
  private final Budget budget;
  private final KeyHash hash;
  private final Fingerprints[] shards;
  private final ShardPipeline relay;
  private volatile boolean full;

  /** A sieve with room for so many distinct keys, if the budget has it. */
  public SieveMethod(Job job, TempSpace space, Budget budget, KeyHash hash, long mostKeys) {
    int shardBits = ShardPipeline.shardBitsFor(budget.threads());
    long tableBytes =
        (long) Math.min(budget.bytes() * (1 - MAIL_SHARE), 16.0 * mostKeys + (1 << 16));
    this.job = job;
    this.space = space;
    this.budget = budget;
    this.hash = hash;
    this.relay = new ShardPipeline(hash, shardBits);
    this.shards = new Fingerprints[1 << shardBits];
    Arrays.setAll(shards, shard -> new Fingerprints(tableBytes >> shardBits));
  }

  @Override
  public String name() {
    return Method.SIEVE.toString();
  }

  @Override
  public boolean decide(ChunkReader passes, Delivery delivery) throws IOException {
    try (Shuffle mail =
        new Shuffle(
            space,
            budget.share(MAIL_SHARE).perThread(),
            Math.max(4, MOST_RUNS / budget.threads()))) {
      passes.read(() -> new Sifter(passes, mail.outbox()));
      Arrays.setAll(shards, shard -> new Fingerprints(0));
      return !full
          && new SieveCheck(new Judge(job.selection()), budget, hash).run(passes, mail, delivery);
    }
  }

  /** Whether the keys so far, at their rate over the whole input, would overfill the table. */
  private boolean looksHopeless(ChunkReader passes) {
    double load = (double) shards[0].size() / shards[0].capacity();
    return job.resources().method() == Method.AUTO
        && load > 1.0 / 16
        && load * passes.totalBytes() > 1.1 * passes.bytesDone();
  }

  private final class Sifter implements Visitor {
    private final ChunkReader passes;
    private final ShuffleWriter outbox;
    private final ShardPipeline.Runner runner = relay.new Runner();
    private final Bytes head = new Bytes();
    private final Bytes note = new Bytes();

    Sifter(ChunkReader passes, ShuffleWriter outbox) {
      this.passes = passes;
      this.outbox = outbox;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      runner.prepare(chunk, KEYLESS);
      long[] firstPositions = chunk.verdicts();
      runner.run(
          chunk,
          (shard, records, hashes, from, to) -> {
            if (!shards[shard].claim(chunk, records, hashes, from, to, firstPositions)
                || (shard == 0 && looksHopeless(passes))) {
              full = true;
            }
          });
      if (full || chunk.number() >= Fingerprints.MOST_CHUNKS) {
        full = true;
        passes.stop();
      } else {
        mailSuspects(chunk, firstPositions);
      }
    }

    @Override
    public void finish() throws IOException {
      if (!full) {
        outbox.finish();
      }
    }

    private void mailSuspects(Chunk chunk, long[] firstPositions) throws IOException {
      Slice key = new Slice();
      note.clear();
      for (int record = 0; record < chunk.count(); record++) {
        long first = firstPositions[record];
        if (first >= 0) {
          chunk.key(record, key);
          head.clear()
              .addVarLong(Chunk.indexOf(first) + 1L)
              .addVarLong(chunk.position(record))
              .addVarLong(key.length());
          outbox.post(Chunk.numberOf(first), head, key);
          note.addVarLong(2L * record);
        } else if (first == KEYLESS) {
          note.addVarLong(2L * record + 1);
        }
      }
      if (note.length() > 0) {
        outbox.post(
            chunk.number(), head.clear().addVarLong(NOTE).addVarLong(note.length()), key.set(note));
      }
    }
  }
}
