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
public final class VerdictSender implements GroupSink {
  private final VerdictRule rule;
  private final @Nullable History history;
  private final @Nullable EarlierRounds earlier;
  private final VerdictSink verdicts;
  private History.@Nullable Range range;
  private EarlierRounds.@Nullable Range facts;
  private boolean seen;

  public VerdictSender(Selection selection, @Nullable EarlierRounds earlier, VerdictSink verdicts) {
    this.rule = new VerdictRule(selection);
    this.history = selection.history();
    this.earlier = earlier;
    this.verdicts = verdicts;
  }

  @Override
  public void beginRange(int number) throws IOException {
    range = history == null ? null : history.openRange();
    facts = earlier == null ? null : earlier.new Range();
  }

  @Override
  public void accept(Slice key, Tally tally, Slice payload) throws IOException {
    if (facts != null && (tally.marks & Marks.NO_KEY) == 0) {
      facts.mark(key, tally);
    }
    long verdict = rule.verdict(tally);
    seen =
        (tally.marks & Marks.FURTHER) != 0
            ? seen
            : verdict > 0 && range != null && !range.add(key.array, key.from, key.to);
    verdicts.send(tally, seen ? Verdict.filtered(Reason.SEEN) : verdict);
  }

  @Override
  public void finish() {
    verdicts.finish();
  }

  @Override
  public void close() throws IOException {
    Closeable[] open = {range, facts};
    range = null;
    facts = null;
    IOUtils.close(open);
  }
}
