package org.urlonce.spark;

import java.io.IOException;
import java.util.Iterator;
import org.urlonce.Listener;
import org.urlonce.Selection;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Judge;
import org.urlonce.decide.KeyFeeder;
import org.urlonce.decide.Verdict;
import org.urlonce.decide.VerdictShuffle;
import org.urlonce.group.Combiner;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Partitioner;
import org.urlonce.group.Scatter;
import org.urlonce.sort.Ranker;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.write.Counts;
import scala.Tuple2;

/** The two stages that find the duplicates. Only keys, positions and verdicts are shuffled. */
final class KeyTasks {

  private KeyTasks() {}

  /**
   * Reads a split, sums up the repeats that are close together, and addresses each key by its hash.
   */
  static Iterator<Tuple2<Integer, byte[]>> scatter(Plan plan, Split split) throws IOException {
    Task task = new Task(plan);
    Scatter scatter = new Scatter(task.pool(0.7), KeyHash.seeded(plan.seed()), plan.partitions());
    KeySink out = scatter.intake();
    Selection selection = task.job.selection();
    task.read(
        split,
        new KeyFeeder(
            selection.limit() > 1
                ? out
                : new Combiner(out, Combiner.MOST_BYTES, KeyHash.random(), selection.keep()),
            split.firstPosition()),
        null);
    return new Blocks(scatter.shuffle());
  }

  /**
   * Groups one partition's keys, and addresses the verdict on each survivor to its split. A message
   * is the position in the split, and the verdict.
   */
  static Iterator<Tuple2<Integer, byte[]>> judge(
      Plan plan, Iterator<Tuple2<Integer, byte[]>> blocks) throws IOException {
    Task task = new Task(plan);
    Grouper partitioner =
        task.job.selection().limit() > 1
            ? new Ranker(
                task.space, task.budget.share(0.7), task.job.selection(), 512, Listener.SILENT)
            : new Partitioner(
                task.space,
                task.budget.share(0.7),
                task.job.selection().keep(),
                KeyHash::random,
                Listener.SILENT);
    KeySink intake = partitioner.intake();
    while (blocks.hasNext()) {
      Scatter.unpack(Slice.of(blocks.next()._2()), intake);
    }
    intake.finish();

    Shuffle verdicts = new Shuffle(task.pool(0.2));
    ShuffleWriter writer = verdicts.writer();
    Judge judge = new Judge(task.job.selection());
    Bytes message = new Bytes();
    KeySink judging =
        (key, tally, noPayload) -> {
          long verdict = judge.verdict(tally);
          if (verdict != Verdict.DUPLICATE) {
            Verdict.add(verdict, message.clear().addVarLong(Split.localPart(tally.position)));
            writer.post(Split.indexOf(tally.position), message, noPayload);
          }
        };
    partitioner.drain(task.budget.share(0.7), () -> judging);
    writer.finish();
    return new Blocks(verdicts);
  }

  /** Reads a split again, and delivers its chunks with the verdicts that {@link #judge} sent. */
  static Counts replay(
      Task task, Split split, Iterator<Tuple2<Integer, byte[]>> blocks, Delivery delivery)
      throws IOException {
    VerdictShuffle received =
        new VerdictShuffle(
            task.pool(0.3),
            (split.end() - split.start()) / Task.LIMITS.chunkBytes(),
            1,
            Verdict.DUPLICATE);
    VerdictShuffle.Sender sender = received.new Sender();
    while (blocks.hasNext()) {
      for (Slice messages = Slice.of(blocks.next()._2()); !messages.isEmpty(); ) {
        sender.send(messages.takeVarLong(), Verdict.take(messages));
      }
    }
    sender.finish();
    Counts counts = new Counts();
    task.read(
        split, received.receiver().then(counts.delivery().and(delivery).start().get()), counts);
    return counts;
  }
}
