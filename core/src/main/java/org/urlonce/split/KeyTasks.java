package org.urlonce.split;

import java.io.IOException;
import java.util.Iterator;
import java.util.function.Supplier;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.KeyFeeder;
import org.urlonce.decide.VerdictSender;
import org.urlonce.format.KeyFinder;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Combiner;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Scatter;
import org.urlonce.key.KindHistogram;
import org.urlonce.read.Marks;
import org.urlonce.read.check.HistogramSink;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.ReadStats;
import org.urlonce.read.source.Source;
import org.urlonce.run.SplitPasses;
import org.urlonce.run.plan.Planner;
import org.urlonce.settings.Selection;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;

/**
 * The two steps that find the duplicates. Only keys, positions and verdicts are moved, and the
 * chunk index of {@link SplitPasses}. A split's chunk index travels through one of the partitions,
 * preceded by the split's index and its length.
 */
final class KeyTasks {
  private final Task task;
  private final SplitPlan plan;
  private final Selection selection;

  /** The marks of the lists that share a URL, host or path with the inputs. */
  private long matchedLists;

  KeyTasks(Task task) {
    this.task = task;
    this.plan = task.plan;
    this.selection = plan.job().selection();
  }

  /**
   * Reads a split, sums up the repeats that are close together, and addresses each key by its hash.
   */
  Blocks scatter(Split split) throws IOException {
    Scatter scatter = new Scatter(task.pool(0.7), KeyHash.seeded(plan.seed()), plan.partitions());
    KeySink sink =
        selection.limit() > 1
            ? scatter.intake()
            : new Combiner(
                scatter.intake(),
                Combiner.MOST_BYTES,
                KeyHash.random(),
                Aggregate.Shape.of(plan.job()));
    KindHistogram histogram = new KindHistogram(0);
    Slice chunkIndex = new Slice();
    ReadStats stats;
    try {
      stats =
          task.read(
              task.source(split),
              reader ->
                  chunkIndex.set(
                      SplitPasses.readFirst(
                          reader.countingFor(summingIn(histogram)),
                          task.space,
                          () -> task.cancellable(new KeyFeeder(sink, split.firstPosition())))));
    } catch (UrlOnceException e) {
      if (split.start() > 0) {
        // Only a read from the start of the file knows the number of a bad line.
        task.read(
            split.file().open(plan.files(), 0, split.end(), 0),
            reader -> reader.stream(() -> true, () -> chunk -> {}));
      }
      throw e;
    }

    task.worker.report(
        Serialization.write(Report.ofFirstRead(split, chunkIndex, stats, histogram)));
    Shuffle forSplit = new Shuffle(task.pool(0.1));
    if (split.isInput()) {
      postIndex(forSplit.writer(), split.index() % plan.partitions(), split.index(), chunkIndex);
    }
    return new Blocks(scatter.shuffle(), forSplit);
  }

  /** Groups one partition's keys, and addresses the verdict on each survivor to its split. */
  Blocks judge(Iterator<byte[]> blocks) throws IOException {
    Grouper grouper =
        task.closer.add(Planner.grouper(plan.job(), task.space, task.budget.share(0.7)));
    PagePool pool = task.pool(0.2);
    Shuffle verdicts = new Shuffle(pool);
    Shuffle forSplits = new Shuffle(pool);
    ShuffleWriter indexWriter = forSplits.writer();
    KeySink intake = grouper.intake();
    Blocks.unpack(
        blocks,
        keys -> Scatter.unpack(keys, intake),
        chunkIndex -> {
          int split = chunkIndex.takeVarInt();
          postIndex(indexWriter, split, split, chunkIndex.takeSized(new Slice()));
        });
    intake.finish();
    indexWriter.finish();
    grouper.drain(
        task.budget.share(0.7),
        () ->
            notingMatches(
                new VerdictSender(selection, null, SplitPasses.bySplit(verdicts.writer()))));
    if (matchedLists != 0) {
      task.worker.report(Serialization.write(new Report.Matches(matchedLists)));
    }
    return new Blocks(verdicts, forSplits);
  }

  /** Takes what {@link #judge} has sent to a split, for its second read. */
  SplitPasses receive(Split split, Source source, Iterator<byte[]> blocks) throws IOException {
    SplitPasses passes =
        task.closer.add(new SplitPasses(source, task.pool(0.3), 1, task.limits.chunkBytes()));
    Slice chunkIndex = new Slice();
    Blocks.unpack(
        blocks,
        passes::takeVerdicts,
        message -> {
          message.takeVarInt();
          message.takeSized(chunkIndex);
        });
    passes.takeIndex(new Slice().set(chunkIndex));
    task.worker.report(
        Serialization.write(Report.ofSecondRead(split, chunkIndex, passes.counts())));
    return passes;
  }

  /** Reads a split again, and delivers its chunks with their verdicts. */
  void replay(SplitPasses passes, Source source, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    task.read(source, reader -> passes.replay(reader, () -> task.cancellable(outputs.get())));
    passes.close();
  }

  private HistogramSink summingIn(KindHistogram sum) {
    return !plan.job().checksLists()
        ? HistogramSink.NONE
        : new HistogramSink() {
          @Override
          public KindHistogram start(long marks) {
            return new KindHistogram(0);
          }

          @Override
          public void add(String file, long marks, KindHistogram histogram) {
            sum.addAll(histogram);
          }
        };
  }

  private KeySink notingMatches(KeySink judging) {
    Slice part = new Slice();
    return (key, tally, noPayload) -> {
      long lists =
          tally.count == 0 ? 0 : tally.marks & ~(Marks.NO_KEY | Marks.FURTHER | matchedLists);
      if (lists != 0
          && (KindHistogram.kindsOf(KeyFinder.firstPart(key, plan.keys().isCompound(), part))
                  & KindHistogram.WITH_URLS)
              != 0) {
        matchedLists |= lists;
      }
      judging.accept(key, tally, noPayload);
    };
  }

  private static void postIndex(ShuffleWriter writer, int address, int split, Slice chunkIndex)
      throws IOException {
    writer.post(address, new Bytes().addVarLong(split).addVarLong(chunkIndex.length()), chunkIndex);
  }
}
