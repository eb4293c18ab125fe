package org.urlonce.spark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.ColumnFormat;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.write.Counts;
import org.urlonce.write.InputOrder;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.RecordWriter;
import org.urlonce.write.Renderer;
import org.urlonce.write.Router;
import org.urlonce.write.RowWriter;
import org.urlonce.write.SortFeeder;
import org.urlonce.write.SortedWriter;
import scala.Tuple2;

/** The stages that write the output: straight from each split, or after a sort. */
final class WriteTasks {
  private static final int BUFFER_BYTES = 1 << 20;

  private WriteTasks() {}

  /** Writes the kept records of a split. */
  static void inInputOrder(Plan plan, int index, Iterator<Tuple2<Integer, byte[]>> verdicts)
      throws IOException {
    Task task = new Task(plan);
    Split split = plan.splits().value().get(index);
    Renderer renderer = task.renderer();
    Attempt attempt = task.closer.add(new Attempt(task.hadoop, plan.staging(), index));
    Router router = router(task, index, renderer);
    ColumnFormat copier = task.job.writing().printKey() ? null : plan.layout().copier();
    RecordWriter output =
        task.closer.add(
            copier != null
                ? new RowWriter(
                    copier,
                    attempt,
                    router,
                    false,
                    List.of(task.source(split)),
                    task.pool(0.1),
                    Listener.SILENT)
                : new InputOrder(
                    new OrderedWriter(attempt, router, 1), renderer, false, Task.LIMITS));
    Counts counts = KeyTasks.replay(task, split, verdicts, output);
    if (counts.kept() > 0 || index == 0 || !split.output().isEmpty()) {
      output.finish(task.budget);
      attempt.commit();
    }
  }

  /** Gives the kept records of a split in blocks: what each sorts by, and its tally and payload. */
  static Iterator<Tuple2<Integer, byte[]>> forSorting(
      Plan plan, int index, Iterator<Tuple2<Integer, byte[]>> verdicts) throws IOException {
    Task task = new Task(plan);
    Split split = plan.splits().value().get(index);
    // Spark pulls records and the core pushes them, so they wait in a shuffle with one address.
    Shuffle waiting = new Shuffle(task.pool(0.1));
    ShuffleWriter writer = waiting.writer();
    Bytes head = new Bytes();
    Bytes tail = new Bytes();
    KeySink sink =
        (sortKey, tally, payload) -> {
          tally.writeTo(tail.clear()).add(payload);
          writer.post(
              0, head.clear().addSized(sortKey).addVarLong(tail.length()), new Slice().set(tail));
        };
    SortFeeder feeder =
        new SortFeeder(task.job, task.renderer(), sink, true, split.firstPosition());
    KeyTasks.replay(task, split, verdicts, () -> () -> feeder);
    writer.finish();
    return new Blocks(waiting);
  }

  /** Takes a block of {@link #forSorting} apart. */
  static Iterator<Tuple2<byte[], byte[]>> pairs(Tuple2<Integer, byte[]> block) {
    List<Tuple2<byte[], byte[]>> pairs = new ArrayList<>();
    Slice part = new Slice();
    for (Slice rest = Slice.of(block._2()); !rest.isEmpty(); ) {
      pairs.add(new Tuple2<>(rest.takeSized(part).toArray(), rest.takeSized(part).toArray()));
    }
    return pairs.iterator();
  }

  /** Writes one range of the sorted pairs. */
  static void sorted(Plan plan, int index, Iterator<Tuple2<byte[], byte[]>> pairs)
      throws IOException {
    Task task = new Task(plan);
    Renderer renderer = task.renderer();
    Attempt attempt = task.closer.add(new Attempt(task.hadoop, plan.staging(), index));
    OrderedWriter output =
        task.closer.add(new OrderedWriter(attempt, router(task, index, renderer), 1));
    KeySink writer =
        SortedWriter.writers(output, renderer, task.job, null, new Counts(), BUFFER_BYTES).get();
    boolean wanted = pairs.hasNext() || index == 0;
    writer.beginRange(0);
    for (Tally tally = new Tally(); pairs.hasNext(); ) {
      Tuple2<byte[], byte[]> pair = pairs.next();
      Slice payload = Slice.of(pair._2());
      writer.accept(Slice.of(pair._1()), tally.takeFrom(payload), payload);
    }
    writer.endRange();
    finish(output, attempt, wanted);
  }

  private static Router router(Task task, int index, Renderer renderer) {
    if (task.job.writing().output() instanceof Output.PartsOutput parts) {
      return Router.parts(parts, Staging.partPrefix(index), renderer);
    }
    return Router.perInput(source -> task.plan.splits().value().get(index).output(), renderer);
  }

  /** Of the tasks that have no record for a series of parts, only the first writes an empty one. */
  private static void finish(OrderedWriter output, Attempt attempt, boolean wanted)
      throws IOException {
    if (wanted) {
      output.finish();
      attempt.commit();
    }
  }
}
