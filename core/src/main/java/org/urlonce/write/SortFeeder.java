package org.urlonce.write;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.format.Records;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;

/**
 * Gives records to a sort, with all that {@link SortedWriter} needs to write them.
 *
 * <p>The sort key holds the key, so the payload holds only the rest of the record:
 *
 * <pre>
 * payload = nothing, if the line is the key and LF
 *         | 0, the line
 *         | where in the line the key goes plus one, the line without the key
 * </pre>
 *
 * Where keys are both printed and added, the value that the key was made from replaces the line.
 */
public final class SortFeeder implements ChunkVisitor {
  private static final int KEPT_BYTES = 1 << 16;

  private final KeySink sink;
  private final Renderer renderer;
  private final SortKeys sortKeys;
  private final boolean judged;
  private final long firstPosition;
  private final boolean needsPositions;
  private final Tally tally = new Tally();
  private final Bytes line = new Bytes();

  /**
   * Feeds one thread's sink.
   *
   * @param judged whether the chunks come with verdicts, and only kept records are fed. Otherwise
   *     all are, those of lists too, and the sort finds the duplicates as well.
   * @param firstPosition what the positions count on from
   */
  public SortFeeder(
      SortKeys.Shape shape, Renderer renderer, KeySink sink, boolean judged, long firstPosition) {
    this.sink = sink;
    this.renderer = renderer;
    this.sortKeys = new SortKeys(shape);
    this.judged = judged;
    this.firstPosition = firstPosition;
    // Where equal keys make equal lines, it does not matter which of them survives.
    boolean linesDiffer =
        (!renderer.printsKey() || renderer.addsKey())
            && (!shape.plainLines() || shape.keys().rules().normalize());
    this.needsPositions = linesDiffer && !judged;
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    if (judged && !chunk.source().isMain()) {
      return;
    }
    Slice key = new Slice();
    Slice payload = new Slice();
    long[] verdicts = chunk.verdicts();
    for (int record = 0; record < chunk.count(); record++) {
      if (!judged || Verdict.isKept(verdicts[record])) {
        feed(chunk, record, judged ? Verdict.count(verdicts[record]) : 1, key, payload);
      }
    }
    line.clearAndShrink(KEPT_BYTES);
    sortKeys.shrink();
  }

  @Override
  public void finish() throws IOException {
    sink.finish();
  }

  private void feed(Chunk chunk, int record, long count, Slice key, Slice payload)
      throws IOException {
    Source source = chunk.source();
    long position = firstPosition + chunk.position(record);
    boolean hasKey = chunk.key(record, key);
    if (!hasKey && !source.isMain()) {
      return;
    }
    line.clear();
    if (source.isMain() && !renderer.printsKey()) {
      addLine(chunk, record, hasKey ? key : new Slice());
    } else if (source.isMain()
        && hasKey
        && renderer.addsKey()
        && !chunk.writtenKey(record, payload).sameBytes(key)) {
      line.addVarLong(0).add(payload);
    }
    payload.set(line);
    if (hasKey) {
      sortKeys.encode(key, count, position);
    } else {
      sortKeys.encodeKeyless(position, key);
    }
    tally.set(
        needsPositions ? position : 0,
        source.isMain() ? count : 0,
        hasKey ? source.marks() : Marks.NO_KEY);
    tally.sums(chunk.sums(), record);
    sink.accept(key, needsPositions ? tally.rank(chunk.ranks(), record) : tally, payload);
  }

  @SuppressWarnings("ReferenceEquality")
  private void addLine(Chunk chunk, int record, Slice key) {
    Records records = chunk.records();
    int start = records.start(record);
    if (key.array != records.bytes().array() || key.from < start || key.to > records.end(record)) {
      renderer.addRange(chunk, start, record, line.addVarLong(0));
    } else if (!chunk.isPlain() || key.from != start || key.to != records.end(record)) {
      line.addVarLong(key.from - start + 1L).add(key.array, start, key.from);
      renderer.addRange(chunk, key.to, record, line);
    }
  }
}
