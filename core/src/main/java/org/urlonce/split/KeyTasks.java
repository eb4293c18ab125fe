package org.urlonce.split;

import java.io.IOException;
import java.util.Iterator;
import java.util.function.Supplier;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Judge;
import org.urlonce.decide.KeyFeeder;
import org.urlonce.decide.Verdict;
import org.urlonce.decide.VerdictShuffle;
import org.urlonce.format.KeyFinder;
import org.urlonce.group.Combiner;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Scatter;
import org.urlonce.group.Tally;
import org.urlonce.key.Census;
import org.urlonce.read.CensusTaker;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.ListCheck;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.run.Planner;
import org.urlonce.settings.Selection;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.write.Counts;

/**
 * The two steps that find the duplicates. Only keys, positions and verdicts are moved, and the
 * notes on each split's chunks, so that its second read need not find its keys again.
 *
 * <pre>
 * verdict = position in the split, verdict
 * notes   = index of the split, length, the notes
 * </pre>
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
                scatter.intake(), Combiner.MOST_BYTES, KeyHash.random(), selection.keep());
    ChunkIndex chunks = new ChunkIndex(task.space);
    Census census = new Census(0);
    ReadStats stats;
    try {
      stats =
          task.read(
              task.source(split),
              reader ->
                  reader
                      .countingFor(summingIn(census))
                      .read(
                          chunks,
                          () -> task.cancellable(new KeyFeeder(sink, split.firstPosition()))));
    } catch (UrlOnceException e) {
      if (split.start() > 0) {
        // Only a read from the start of the file knows the number of a bad line.
        task.read(
            new StoreSource(plan.files(), split.file(), 0, split.end()),
            reader -> reader.stream(() -> true, () -> chunk -> {}));
      }
      throw e;
    }
    Slice notes = new Slice().set(chunks.writeNotes(new Bytes()));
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
    Judge judge = new Judge(selection);
    grouper.drain(task.budget.share(0.7), () -> judging(judge, verdicts.writer()));
    if (matchedLists != 0) {
      task.worker.report(Portable.write(new Report.Matches(matchedLists)));
    }
    return new Blocks(verdicts, forSplits);
  }

  /** Reads a split again, and delivers its chunks with the verdicts that {@link #judge} sent. */
  Counts replay(Split split, Source source, Iterator<byte[]> blocks, Delivery delivery)
      throws IOException {
    VerdictShuffle verdicts =
        new VerdictShuffle(
            task.pool(0.3), source.size() / task.limits.chunkBytes(), 1, Verdict.DUPLICATE);
    VerdictShuffle.Sender sender = verdicts.new Sender();
    Slice notes = new Slice();
    Blocks.unpack(
        blocks,
        messages -> {
          while (!messages.isEmpty()) {
            sender.send(messages.takeVarLong(), Verdict.take(messages));
          }
        },
        message -> {
          message.takeVarInt();
          message.takeSized(notes);
        });
    sender.finish();
    ChunkIndex chunks = new ChunkIndex(task.space);
    chunks.addNotes(source, new Slice().set(notes));
    Counts counts = new Counts();
    Supplier<ChunkVisitor> outputs = counts.delivery().and(delivery).start();
    task.read(
        source,
        reader ->
            reader.replayLast(
                chunks,
                0,
                () -> true,
                () -> task.cancellable(verdicts.receiver().then(outputs.get()))));
    verdicts.close();
    task.worker.report(Portable.write(Report.ofSecondRead(split, notes, counts)));
    return counts;
  }

  private CensusTaker summingIn(Census sum) {
    return !ListCheck.applies(plan.job())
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

  private KeySink judging(Judge judge, ShuffleWriter writer) {
    Bytes message = new Bytes();
    Slice part = new Slice();
    return (key, tally, noPayload) -> {
      long lists =
          tally.count == 0 ? 0 : tally.marks & ~(Tally.NO_KEY | Tally.FURTHER | matchedLists);
      if (lists != 0
          && (Census.kindsOf(KeyFinder.firstPart(key, plan.keys().isCompound(), part))
                  & Census.WITH_URLS)
              != 0) {
        matchedLists |= lists;
      }
      long verdict = judge.verdict(tally);
      if (verdict != Verdict.DUPLICATE) {
        Verdict.add(verdict, message.clear().addVarLong(Split.localPart(tally.position)));
        writer.post(Split.indexOf(tally.position), message.array(), 0, message.length());
      }
    };
  }

  private static void postNotes(ShuffleWriter writer, int address, int split, Slice notes)
      throws IOException {
    writer.post(address, new Bytes().addVarLong(split).addVarLong(notes.length()), notes);
  }
}
