package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Method;
import org.urlonce.Selection;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Visitor;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;

/**
 * The partition and sort methods, which serve every option: group the keys, judge each group, and
 * replay the input against the verdicts. They differ only in their {@link Grouper}.
 */
public final class GroupingMethod implements Decider {
  private final Method method;
  private final List<? extends Grouper> groupers;
  private final Judge judge;
  private final @Nullable History history;
  private final TempSpace space;
  private final Budget budget;

  /**
   * Groups with each grouper in turn. A history needs sorted keys, so with one, the last must sort.
   *
   * @param budget for draining a grouper and mailing verdicts
   */
  public GroupingMethod(
      Method method,
      List<? extends Grouper> groupers,
      Selection selection,
      TempSpace space,
      Budget budget) {
    this.method = method;
    this.groupers = groupers;
    this.judge = new Judge(selection);
    this.history = selection.history();
    this.space = space;
    this.budget = budget;
  }

  @Override
  public String name() {
    return method.toString();
  }

  @Override
  public boolean decide(ChunkReader passes, Delivery delivery) throws IOException {
    try (VerdictShuffle mail = new VerdictShuffle(space, budget.share(0.3));
        Closer ranges = new Closer()) {
      passes.read(() -> new KeyFeeder(groupers.get(0).intake(), 0));
      for (int i = 0; i < groupers.size(); i++) {
        try (Grouper grouper = groupers.get(i)) {
          boolean last = i == groupers.size() - 1;
          grouper.drain(
              budget.share(0.7),
              last ? () -> ranges.add(new Bench(mail.new Sender())) : groupers.get(i + 1)::intake);
        }
      }
      Supplier<Visitor> outputs = delivery.start();
      passes.replay(() -> mail.receiver(outputs.get()));
    }
    return true;
  }

  /** Where one thread judges its groups. */
  private final class Bench implements KeySink, Closeable {
    private final VerdictShuffle.Sender sender;
    private History.@Nullable Range range;

    Bench(VerdictShuffle.Sender sender) {
      this.sender = sender;
    }

    @Override
    public void beginRange(int number) throws IOException {
      range = history == null ? null : history.openRange();
    }

    @Override
    public void accept(Slice key, Tally tally, Slice payload) throws IOException {
      long verdict = judge.verdict(tally);
      boolean seen = verdict > 0 && range != null && !range.add(key.array, key.from, key.to);
      sender.send(tally.position, seen ? Verdict.FILTERED : verdict);
    }

    @Override
    public void endRange() throws IOException {
      close();
    }

    @Override
    public void finish() throws IOException {
      sender.finish();
    }

    @Override
    public void close() throws IOException {
      History.Range open = range;
      range = null;
      IOUtils.close(open);
    }
  }
}
