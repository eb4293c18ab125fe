package org.urlonce.split;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.publish.Folder;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;
import org.urlonce.run.SplitPasses;
import org.urlonce.run.output.WriterFactory;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.work.Budget;
import org.urlonce.write.Counts;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.RecordWriter;
import org.urlonce.write.Router;
import org.urlonce.write.RowWriter;
import org.urlonce.write.ShardRouter;
import org.urlonce.write.SortFeeder;
import org.urlonce.write.SortKeys;

/**
 * The steps that write the output: straight from each split, or after a sort.
 *
 * <pre>
 * what a record sorts by = its shard (2 bytes) if there are shards, its sort key
 * a record of text       = its tally, its payload: see {@link SortFeeder}
 * a row that is copied   = the index of its split, its number
 * </pre>
 */
public final class RecordTasks {
  private static final int BUFFER_BYTES = 1 << 20;
  private static final int SHARD_BYTES = 2;

  private final Task task;
  private final SplitPlan plan;
  private final WriterFactory writers;
  private final @Nullable ShardRouter shards;

  RecordTasks(Task task) {
    this.task = task;
    this.plan = task.plan;
    this.writers = plan.writers();
    this.shards = writers.shards();
  }

  public static int shardOf(byte[] sortBytes) {
    return ByteBuffer.wrap(sortBytes).getChar();
  }

  /**
   * Writes a split's records. If the output is numbered parts, a split that keeps no record writes
   * no part, except that the first split writes an empty one.
   */
  void write(Split split, Iterator<byte[]> verdicts) throws IOException {
    Source source = task.source(split);
    KeyTasks keys = new KeyTasks(task);
    SplitPasses passes = keys.receive(split, source, verdicts);
    if (!split.output().isEmpty() && passes.isIntact(writers.renderer())) {
      passes.copyTo(() -> task.worker.create(split.output()));
      return;
    }
    Router router = writers.files(any -> split.output());

    try (RecordWriter output =
        plan.copiesRows()
            ? rowWriter(task.worker::create, router, List.of(source))
            : writers.text(
                new OrderedWriter(task.worker::create, router, 0, task.limits),
                false,
                task.limits)) {
      keys.replay(passes, source, output);
      if (passes.counts().kept() > 0 || split.index() == 0 || !split.output().isEmpty()) {
        output.finish(copyBudget());
      }
    }
  }

  /**
   * Gives a split's records for the sort. A cluster pulls records but the core pushes them, so they
   * are buffered in a shuffle with one address.
   */
  Iterator<Map.Entry<byte[], byte[]>> records(Split split, Iterator<byte[]> verdicts)
      throws IOException {
    Shuffle waiting = new Shuffle(task.pool(0.1));
    Poster poster = new Poster(waiting.writer());
    ChunkVisitor feeder =
        plan.copiesRows()
            ? chunk -> poster.postRows(split, chunk)
            : writers.sortFeeder(poster, true, split.firstPosition());
    KeyTasks keys = new KeyTasks(task);
    Source source = task.source(split);
    keys.replay(keys.receive(split, source, verdicts), source, () -> () -> feeder);
    return new Pairs(new Blocks(waiting));
  }

  void writeRemoved(Split split, Iterator<byte[]> verdicts) throws IOException {
    Source source = task.source(split);
    KeyTasks keys = new KeyTasks(task);
    try (RecordWriter output =
        writers.removals(
            any -> task.worker.create("removed"), split.index() == 0, 0, task.limits)) {
      keys.replay(keys.receive(split, source, verdicts), source, output);
      output.finish(task.budget);
    }
  }

  void writeSorted(int index, Iterator<Map.Entry<byte[], byte[]>> records) throws IOException {
    Folder folder =
        shards == null ? task.worker::create : any -> task.worker.create(shards.name(index));
    Router router = writers.files(null);

    if (plan.copiesRows()) {
      copyRows(
          rowWriter(folder, router, plan.inputs().stream().map(task::source).toList()), records);
    } else if (records.hasNext() || index == 0 || shards != null) {
      writeText(new OrderedWriter(folder, router, 0, task.limits), records);
    }
  }

  private void writeText(OrderedWriter output, Iterator<Map.Entry<byte[], byte[]>> records)
      throws IOException {
    try (output) {
      KeySink writer = writers.sorted(output, null, new Counts(), BUFFER_BYTES).get();
      writer.beginRange(0);
      for (Tally tally = new Tally(); records.hasNext(); ) {
        Map.Entry<byte[], byte[]> record = records.next();
        Slice sortKey = Slice.of(record.getKey());
        sortKey.from += shards == null ? 0 : SHARD_BYTES;
        Slice payload = Slice.of(record.getValue());
        writer.accept(sortKey, tally.takeFrom(payload), payload);
      }
      writer.endRange();
      output.finish();
    }
  }

  private void copyRows(RowWriter output, Iterator<Map.Entry<byte[], byte[]>> records)
      throws IOException {
    try (output) {
      RowWriter.Noter noter = output.new Noter();
      while (records.hasNext()) {
        Slice row = Slice.of(records.next().getValue());
        noter.note(row.takeVarInt(), row.takeVarLong(), 0);
      }
      noter.finish();
      output.finish(copyBudget());
    }
  }

  private RowWriter rowWriter(Folder folder, Router router, List<Source> inputs) {
    return writers.rows(folder, router, false, inputs, task.pool(0.1));
  }

  /**
   * The memory for copying rows. It is twice the task's budget, since by then the cluster holds
   * nothing else for this task.
   */
  private Budget copyBudget() {
    return task.budget.share(2);
  }

  private final class Poster implements KeySink {
    private final ShuffleWriter writer;
    private final SortKeys sortKeys = new SortKeys(writers.sortShape());
    private final @Nullable ToIntFunction<@Nullable Slice> sharder =
        shards == null ? null : shards.newSharder();
    private final Slice key = new Slice();
    private final Bytes head = new Bytes();
    private final Bytes value = new Bytes();

    Poster(ShuffleWriter writer) {
      this.writer = writer;
    }

    @Override
    public void accept(Slice sortKey, Tally tally, Slice payload) throws IOException {
      tally.writeTo(value.clear()).add(payload);
      post((tally.marks & Marks.NO_KEY) != 0 ? null : sortKeys.decode(key.set(sortKey)), sortKey);
    }

    /** Rows are copied in the order of their files, so they need no sort key. */
    void postRows(Split split, Chunk chunk) throws IOException {
      for (int record = 0; record < chunk.count(); record++) {
        if (Verdict.isKept(chunk.verdicts()[record])) {
          value
              .clear()
              .addVarLong(split.index())
              .addVarLong(
                  requireNonNull(plan.layout().rendering().copier())
                      .rowOf(chunk.records().text(record, key)));
          post(chunk.key(record, key) ? key : null, new Slice());
        }
      }
    }

    private void post(@Nullable Slice ofRecord, Slice sortKey) throws IOException {
      head.clear().addVarLong(sortKey.length() + (sharder == null ? 0L : SHARD_BYTES));
      if (sharder != null) {
        int shard = sharder.applyAsInt(ofRecord);
        head.add(shard >> Byte.SIZE).add(shard);
      }
      writer.post(0, head.add(sortKey).addVarLong(value.length()), key.set(value));
    }
  }

  /** Takes blocks apart into pairs, each part of which has its length before it. */
  private static final class Pairs implements Iterator<Map.Entry<byte[], byte[]>> {
    private final Blocks blocks;
    private final Slice block = new Slice();
    private final Slice part = new Slice();

    Pairs(Blocks blocks) {
      this.blocks = blocks;
    }

    @Override
    public boolean hasNext() {
      return !block.isEmpty() || blocks.hasNext();
    }

    @Override
    public Map.Entry<byte[], byte[]> next() {
      if (block.isEmpty()) {
        block.set(Slice.of(blocks.next().getValue())).takeVarInt();
      }
      return Map.entry(block.takeSized(part).toArray(), block.takeSized(part).toArray());
    }
  }
}
