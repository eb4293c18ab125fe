package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.ExcerptWriter;
import org.urlonce.read.Source;
import org.urlonce.work.Workers;

/**
 * Holds every distinct key in memory, and writes each record as soon as it is read: one pass, with
 * no temporary file. When the memory is full, it hands its keys to the next method as lists.
 */
public final class MemoryMethod implements Deduplicator {
  /** Nothing that needs the end of the input. */
  public static final Set<Need> SERVES =
      Set.of(Need.LIMIT, Need.LISTS, Need.SORTED, Need.DUPLICATES);

  /** What a chunk of short keys, all new, adds to the tables for each of its bytes. */
  private static final int MOST_GROWTH = 10;

  private final Workspace work;
  private final Judge judge;
  private final long limit;

  /** Whether each key has values: its lists' marks, and how many of its places are taken. */
  private final boolean keepsMarks;

  private final ShardPipeline pipeline;
  private final KeyTable[] tables;

  /** The memory that is left, beyond what the chunks under way may still need. */
  private final AtomicLong room;

  public MemoryMethod(Workspace work) {
    int shardBits = ShardPipeline.shardBitsFor(work.budget().threads());
    long bytes = Math.min(work.budget().bytes(), KeyTable.MOST_BYTES << shardBits);
    this.work = work;
    judge = new Judge(work.job().selection());
    limit = work.job().selection().limit();
    keepsMarks = work.job().selection().looksElsewhere() || limit > 1;
    pipeline = new ShardPipeline(work.hashes().get(), shardBits);
    tables = new KeyTable[1 << shardBits];
    Arrays.setAll(tables, shard -> new KeyTable(keepsMarks ? 2 : 0, bytes >> shardBits));
    // A tenth is for each table's open page, and for slots while they are copied.
    room =
        new AtomicLong(
            bytes
                - bytes / 10
                - (long) MOST_GROWTH
                    * work.reader().limits().chunkBytes()
                    * work.budget().threads());
  }

  @Override
  public Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    work.reader().stream(() -> room.get() > 0, () -> settler().then(outputs.get()));
    if (!work.reader().hasUnread()) {
      return Optional.empty();
    }
    AtomicInteger nextShard = new AtomicInteger();
    Workers.run(work.budget().threads(), () -> carry(nextShard, backlog.chunks().new Store(0)));
    return Optional.of(backlog);
  }

  /**
   * A key is listed as settled once for each place that is taken. If some are left, it keeps its
   * marks.
   */
  private void carry(AtomicInteger nextShard, ChunkIndex.Store store) throws IOException {
    ExcerptWriter[] lists = new ExcerptWriter[Long.SIZE];
    Arrays.setAll(lists, bit -> ExcerptWriter.ofList(store, 1L << bit, work.reader().limits()));
    for (int shard; (shard = nextShard.getAndIncrement()) < tables.length; ) {
      KeyTable table = tables[shard];
      table.forEach(
          key -> {
            long taken = keepsMarks ? table.value(1) : 1;
            for (long place = 0; place < taken; place++) {
              lists[Long.numberOfTrailingZeros(Tally.SETTLED)].add(key);
            }
            for (long marks = taken < limit ? table.value(0) : 0; marks != 0; marks &= marks - 1) {
              lists[Long.numberOfTrailingZeros(marks)].add(key);
            }
          });
    }
    for (ExcerptWriter list : lists) {
      list.flush();
    }
  }

  private ChunkVisitor settler() {
    ShardPipeline.Runner runner = pipeline.new Runner();
    return chunk ->
        runner.run(
            chunk,
            judge.verdict(1, Tally.NO_KEY),
            (shard, records, hashes, from, to) ->
                settle(chunk, tables[shard], records, hashes, from, to));
  }

  private void settle(Chunk chunk, KeyTable table, int[] records, long[] hashes, int from, int to) {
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
    long taken = known ? table.value(1) : 0;
    table.setValue(0, marks | source.marks());
    table.setValue(1, source.isMain() ? Math.min(limit, taken + 1) : taken);
    return taken < limit ? judge.verdict(1, marks) : Verdict.DUPLICATE;
  }
}
