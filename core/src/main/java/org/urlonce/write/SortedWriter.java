package org.urlonce.write;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.decide.VerdictRule;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;

/** Writes what a {@link SortFeeder} fed to a sort, as it comes out. */
public final class SortedWriter implements KeySink {
  private static final int KEPT_BYTES = 1 << 16;

  private final OrderedWriter.Writer writer;
  private final Renderer renderer;
  private final SortKeys sortKeys;
  private final @Nullable VerdictRule rule;
  private final Counts total;
  private final Counts counts = new Counts();
  private final Slice key = new Slice();
  private final Slice line = new Slice();
  private final Bytes joined = new Bytes();

  private SortedWriter(
      OrderedWriter.Writer writer,
      Renderer renderer,
      SortKeys.Shape shape,
      @Nullable VerdictRule rule,
      Counts total) {
    this.writer = writer;
    this.renderer = renderer;
    this.sortKeys = new SortKeys(shape);
    this.rule = rule;
    this.total = total;
  }

  /**
   * Makes a writer for each thread.
   *
   * @param rule gives the verdicts, which are then counted; null if the records were judged before
   * @param bufferBytes how much a thread may hold while an earlier range is being written
   */
  public static Supplier<KeySink> writers(
      OrderedWriter output,
      Renderer renderer,
      SortKeys.Shape shape,
      @Nullable VerdictRule rule,
      Counts counts,
      int bufferBytes) {
    Supplier<OrderedWriter.Writer> writers = output.start(bufferBytes);
    return () -> new SortedWriter(writers.get(), renderer, shape, rule, counts);
  }

  @Override
  public void beginRange(int number) {
    writer.begin(number, null);
  }

  @Override
  public void accept(Slice sortKey, Tally tally, Slice payload) throws IOException {
    long verdict = tally.count;
    if (rule != null) {
      verdict = rule.verdict(tally);
      counts.add(verdict);
    }
    boolean hasKey = (tally.marks & Marks.NO_KEY) == 0;
    if (Verdict.isKept(verdict) && (hasKey || !renderer.printsKey())) {
      Bytes text = writer.text(hasKey ? sortKeys.decode(key.set(sortKey)) : null);
      renderer.addTotals(renderer.layout(), verdict, tally.sums, 0, text);
      if (renderer.addsKey()) {
        addWithKey(hasKey ? key : null, payload, text);
      } else {
        addLine(payload, text);
      }
      writer.endRecord();
    }
  }

  @Override
  public void endRange() throws IOException {
    writer.end();
  }

  @Override
  public void finish() {
    total.addAll(counts);
  }

  private void addLine(Slice payload, Bytes out) {
    if (payload.isEmpty()) {
      renderer.addKey(key, out);
      return;
    }
    int keyAt = payload.takeVarInt() - 1;
    if (keyAt >= 0) {
      out.ensure(payload.length() + key.length());
      out.add(payload.array, payload.from, payload.from + keyAt).add(key);
      payload.from += keyAt;
    }
    out.add(payload);
  }

  private void addWithKey(@Nullable Slice added, Slice payload, Bytes out) {
    boolean isKey = payload.isEmpty();
    if (isKey) {
      line.set(key);
    } else if (payload.array[payload.from] == 0) {
      line.set(payload.array, payload.from + 1, payload.to);
    } else {
      addLine(payload, joined);
      line.set(joined);
    }
    int end = line.to;
    while (!isKey
        && !renderer.printsKey()
        && !line.isEmpty()
        && (line.array[line.to - 1] == '\n' || line.array[line.to - 1] == '\r')) {
      line.to--;
    }
    renderer.addWithKey(renderer.layout(), added, line, out);
    if (isKey || renderer.printsKey()) {
      out.add('\n');
    } else {
      out.add(line.array, line.to, end);
    }
    line.clear();
    joined.clearAndShrink(KEPT_BYTES);
  }
}
