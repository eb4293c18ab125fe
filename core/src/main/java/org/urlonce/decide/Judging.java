package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Reason;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.settings.Selection;

/** Judges one thread's groups, and asks the history about their keys if the job has one. */
public final class Judging implements GroupJudge {
  private final Judge judge;
  private final @Nullable History history;
  private final @Nullable EarlierBatches earlier;
  private final VerdictSink verdicts;
  private History.@Nullable Range range;
  private EarlierBatches.@Nullable Range notes;
  private boolean seen;

  public Judging(Selection selection, @Nullable EarlierBatches earlier, VerdictSink verdicts) {
    this.judge = new Judge(selection);
    this.history = selection.history();
    this.earlier = earlier;
    this.verdicts = verdicts;
  }

  @Override
  public void beginRange(int number) throws IOException {
    range = history == null ? null : history.openRange();
    notes = earlier == null ? null : earlier.new Range();
  }

  @Override
  public void accept(Slice key, Tally tally, Slice payload) throws IOException {
    if (notes != null && (tally.marks & Marks.NO_KEY) == 0) {
      notes.mark(key, tally);
    }
    long verdict = judge.verdict(tally);
    seen =
        (tally.marks & Marks.FURTHER) != 0
            ? seen
            : verdict > 0 && range != null && !range.add(key.array, key.from, key.to);
    verdicts.send(tally, seen ? Verdict.filtered(Reason.SEEN) : verdict);
  }

  @Override
  public void endRange() throws IOException {
    close();
  }

  @Override
  public void finish() {
    verdicts.finish();
  }

  @Override
  public void close() throws IOException {
    Closeable[] open = {range, notes};
    range = null;
    notes = null;
    IOUtils.close(open);
  }
}
