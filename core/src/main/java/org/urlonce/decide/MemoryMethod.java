package org.urlonce.decide;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.KeyTable;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.KeyCarrier;
import org.urlonce.read.Source;
import org.urlonce.read.Visitor;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;

/**
 * Holds every distinct key in memory, and writes each record as soon as it is read: one pass, with
 * no temporary file. When the memory is full, it hands its keys to the next method as a list.
 *
 * <p>It serves first occurrences and lists, and nothing that needs the end of the input.
 */
public final class MemoryMethod implements Decider {
  private final Judge judge;
  private final Listener listener;
  private final boolean keepsMarks;
  private final ShardPipeline relay;
  private final KeyTable[] tables;
  private final Turnstile admission = new Turnstile();

  /** The memory that neither the tables hold nor admitted chunks may still need. */
  private final AtomicLong room;

  private boolean full;

  public MemoryMethod(Job job, Budget budget, KeyHash hash) {
    int shardBits = ShardPipeline.shardBitsFor(budget.threads());
    long bytes = Math.min(budget.bytes(), KeyTable.MOST_BYTES << shardBits);
    judge = new Judge(job.selection());
    listener = job.listener();
    keepsMarks = job.selection().looksElsewhere();
    relay = new ShardPipeline(hash, shardBits);
    tables = new KeyTable[1 << shardBits];
    Arrays.setAll(tables, shard -> new KeyTable(keepsMarks ? 1 : 0, bytes >> shardBits));
    // The rest is for each table's open page, and for slots while they are copied.
    room = new AtomicLong(bytes - bytes / 16);
  }

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public boolean decide(ChunkReader passes, Delivery delivery) throws IOException {
    Supplier<Visitor> outputs = delivery.start();
    passes.stream(() -> new Worker(passes, outputs.get()));
    if (full) {
      handOver(passes);
    }
    return !full;
  }

  /** Lets a chunk in only if all its keys could be new, so that no chunk is ever half settled. */
  private boolean admit(ChunkReader passes, Chunk chunk, long worstCost)
      throws InterruptedIOException {
    admission.enter(chunk.ticket());
    if (!full && room.addAndGet(-worstCost) < 0) {
      full = true;
      passes.stop();
      if (passes.hasPaused()) {
        listener.notice(
            "the distinct keys have outgrown the memory, so the rest waits for the end of the input; --seen has no such limit");
      }
    }
    boolean admitted = !full;
    if (!admitted) {
      passes.putBack(chunk);
    }
    admission.leave();
    return admitted;
  }

  /** A key goes to one list for each of its marks. */
  private void handOver(ChunkReader passes) throws IOException {
    KeyCarrier[] lists = new KeyCarrier[Long.SIZE];
    Arrays.setAll(lists, bit -> passes.carry(1L << bit));
    for (KeyTable table : tables) {
      table.forEach(
          key -> {
            long marks = keepsMarks ? table.value(0) : Tally.SETTLED;
            for (; marks != 0; marks &= marks - 1) {
              lists[Long.numberOfTrailingZeros(marks)].add(key);
            }
          });
    }
    IOUtils.close(lists);
  }

  private final class Worker implements Visitor {
    private final ChunkReader passes;
    private final Visitor output;
    private final ShardPipeline.Runner runner = relay.new Runner();

    Worker(ChunkReader passes, Visitor output) {
      this.passes = passes;
      this.output = output;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      long worstCost = tables[0].worstCost(chunk.count(), chunk.keyBytes());
      runner.prepare(chunk, judge.verdict(1, Tally.NO_KEY));
      if (admit(passes, chunk, worstCost)) {
        runner.run(
            chunk,
            (shard, records, hashes, from, to) ->
                settle(chunk, tables[shard], records, hashes, from, to));
        room.addAndGet(worstCost);
        output.visit(chunk);
      }
    }

    @Override
    public void finish() throws IOException {
      output.finish();
    }

    private void settle(
        Chunk chunk, KeyTable table, int[] records, long[] hashes, int from, int to) {
      long[] verdicts = chunk.verdicts();
      long before = table.bytes();
      Slice key = new Slice();
      table.prefetch(hashes, from, to);
      for (int i = from; i < to; i++) {
        chunk.key(records[i], key);
        boolean known = table.find(hashes[i], key);
        if (!known) {
          table.add(hashes[i], key);
        }
        verdicts[records[i]] =
            keepsMarks
                ? mark(table, known, chunk.source())
                : known ? Verdict.DUPLICATE : Verdict.KEPT;
      }
      room.addAndGet(before - table.bytes());
    }

    private long mark(KeyTable table, boolean known, Source source) {
      long marks = known ? table.value(0) : 0;
      table.setValue(0, source.isMain() ? Tally.SETTLED : marks | source.marks());
      return judge.verdict(1, marks);
    }
  }
}
