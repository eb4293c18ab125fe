package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;

/**
 * The partition and sort methods, which serve every option: group the keys, judge each group, and
 * replay the input against the verdicts. They differ only in their {@link Grouper}.
 */
public final class GroupingMethod implements Deduplicator {
  public static final Set<Need> SERVES = Set.of(Need.values());

  /** The part of the memory for verdicts. The groupers are drained in the rest. */
  private static final double VERDICT_SHARE = 0.3;

  private final Workspace work;
  private final List<Grouper> groupers;
  private final Judge judge;
  private final @Nullable History history;
  private final @Nullable EarlierBatches earlier;

  /**
   * Groups with each grouper in turn. A history needs sorted keys, so with one, the last must sort.
   */
  public GroupingMethod(Workspace work, List<Grouper> groupers, @Nullable EarlierBatches earlier) {
    this.earlier = earlier;
    this.work = work;
    this.groupers = new ArrayList<>(groupers);
    this.judge = new Judge(work.job().selection());
    this.history = work.job().selection().history();
  }

  @Override
  public Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException {
    work.reader().read(backlog.chunks(), () -> new KeyFeeder(groupers.get(0).intake(), 0));
    Budget draining = work.budget().share(1 - VERDICT_SHARE);
    try (VerdictShuffle verdicts =
            new VerdictShuffle(
                work.pool(VERDICT_SHARE),
                backlog.chunks().size(),
                work.budget().threads(),
                Verdict.DUPLICATE);
        Closer ranges = new Closer()) {
      while (!groupers.isEmpty()) {
        try (Grouper grouper = groupers.remove(0)) {
          grouper.drain(
              draining,
              groupers.isEmpty()
                  ? () -> ranges.add(new Judging(verdicts.new Sender()))
                  : groupers.get(0)::intake);
        }
      }
      Supplier<ChunkVisitor> outputs = delivery.start();
      backlog.deliver(work.reader(), () -> verdicts.receiver().then(outputs.get()));
    }
    return Optional.empty();
  }

  /** Where one thread judges its groups. */
  private final class Judging implements KeySink, Closeable {
    private final VerdictShuffle.Sender sender;
    private History.@Nullable Range range;
    private EarlierBatches.@Nullable Range notes;
    private boolean seen;

    Judging(VerdictShuffle.Sender sender) {
      this.sender = sender;
    }

    @Override
    public void beginRange(int number) throws IOException {
      range = history == null ? null : history.openRange();
      notes = earlier == null ? null : earlier.new Range();
    }

    @Override
    public void accept(Slice key, Tally tally, Slice payload) throws IOException {
      if (notes != null && (tally.marks & Tally.NO_KEY) == 0) {
        notes.mark(key, tally);
      }
      long verdict = judge.verdict(tally);
      seen =
          (tally.marks & Tally.FURTHER) != 0
              ? seen
              : verdict > 0 && range != null && !range.add(key.array, key.from, key.to);
      sender.send(tally.position, seen ? Verdict.FILTERED : verdict);
    }

    @Override
    public void endRange() throws IOException {
      close();
    }

    @Override
    public void finish() {
      sender.finish();
    }

    @Override
    public void close() throws IOException {
      Closeable[] open = {range, notes};
      range = null;
      notes = null;
      IOUtils.close(open);
    }
  }
}
