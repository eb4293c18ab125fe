package org.urlonce.split;

import java.io.IOException;
import java.util.Iterator;
import java.util.function.Supplier;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Judging;
import org.urlonce.decide.KeyFeeder;
import org.urlonce.format.KeyFinder;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Combiner;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Scatter;
import org.urlonce.key.Census;
import org.urlonce.read.CensusTaker;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.Marks;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.run.Planner;
import org.urlonce.run.SplitPasses;
import org.urlonce.settings.Selection;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;

/**
 * The two steps that find the duplicates. Only keys, positions and verdicts are moved, and the
 * notes of {@link SplitPasses}. A split's notes travel through one of the partitions, preceded by
 * the split's index and their length.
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
    Census census = new Census(0);
    Slice notes = new Slice();
    ReadStats stats;
    try {
      stats =
          task.read(
              task.source(split),
              reader ->
                  notes.set(
                      SplitPasses.readFirst(
                          reader.countingFor(summingIn(census)),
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

    task.worker.report(Portable.write(Report.ofFirstRead(split, notes, stats, census)));
    Shuffle forSplit = new Shuffle(task.pool(0.1));
    if (split.isInput()) {
      postNotes(forSplit.writer(), split.index() % plan.partitions(), split.index(), notes);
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
    ShuffleWriter notesWriter = forSplits.writer();
    KeySink intake = grouper.intake();
    Blocks.unpack(
        blocks,
        keys -> Scatter.unpack(keys, intake),
        notes -> {
          int split = notes.takeVarInt();
          postNotes(notesWriter, split, split, notes.takeSized(new Slice()));
        });
    intake.finish();
    notesWriter.finish();
    grouper.drain(
        task.budget.share(0.7),
        () -> notingMatches(new Judging(selection, null, SplitPasses.bySplit(verdicts.writer()))));
    if (matchedLists != 0) {
      task.worker.report(Portable.write(new Report.Matches(matchedLists)));
    }
    return new Blocks(verdicts, forSplits);
  }

  /** Takes what {@link #judge} has sent to a split, for its second read. */
  SplitPasses receive(Split split, Source source, Iterator<byte[]> blocks) throws IOException {
    SplitPasses passes =
        task.closer.add(new SplitPasses(source, task.pool(0.3), 1, task.limits.chunkBytes()));
    Slice notes = new Slice();
    Blocks.unpack(
        blocks,
        passes::takeVerdicts,
        message -> {
          message.takeVarInt();
          message.takeSized(notes);
        });
    passes.takeNotes(new Slice().set(notes));
    task.worker.report(Portable.write(Report.ofSecondRead(split, notes, passes.counts())));
    return passes;
  }

  /** Reads a split again, and delivers its chunks with their verdicts. */
  void replay(SplitPasses passes, Source source, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    task.read(source, reader -> passes.replay(reader, () -> task.cancellable(outputs.get())));
    passes.close();
  }

  private CensusTaker summingIn(Census sum) {
    return !plan.job().checksLists()
        ? CensusTaker.NONE
        : new CensusTaker() {
          @Override
          public Census start(long marks) {
            return new Census(0);
          }

          @Override
          public void add(String file, long marks, Census census) {
            sum.addAll(census);
          }
        };
  }

  private KeySink notingMatches(KeySink judging) {
    Slice part = new Slice();
    return (key, tally, noPayload) -> {
      long lists =
          tally.count == 0 ? 0 : tally.marks & ~(Marks.NO_KEY | Marks.FURTHER | matchedLists);
      if (lists != 0
          && (Census.kindsOf(KeyFinder.firstPart(key, plan.keys().isCompound(), part))
                  & Census.WITH_URLS)
              != 0) {
        matchedLists |= lists;
      }
      judging.accept(key, tally, noPayload);
    };
  }

  private static void postNotes(ShuffleWriter writer, int address, int split, Slice notes)
      throws IOException {
    writer.post(address, new Bytes().addVarLong(split).addVarLong(notes.length()), notes);
  }
}
