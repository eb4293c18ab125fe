package org.urlonce.write;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.Reason;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.format.Records;
import org.urlonce.read.Limits;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.work.Budget;

/** Writes records as text, each chunk in its turn. */
public final class InputOrder implements RecordWriter {
  private final OrderedWriter output;
  private final Renderer renderer;
  private final boolean duplicates;
  private final int bufferBytes;

  /** Writes the kept records, or else the {@code duplicates}. */
  public InputOrder(OrderedWriter output, Renderer renderer, boolean duplicates, Limits limits) {
    this.output = output;
    this.renderer = renderer;
    this.duplicates = duplicates;
    this.bufferBytes = limits.bufferBytes();
  }

  @Override
  public void finish(Budget budget) throws IOException {
    output.finish();
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  @Override
  public Supplier<ChunkVisitor> start() {
    Supplier<OrderedWriter.Writer> writers = output.start(bufferBytes);
    return () -> new Visitor(writers.get());
  }

  private final class Visitor implements ChunkVisitor {
    private final OrderedWriter.Writer writer;
    private int[] listed = {};
    private int next;

    Visitor(OrderedWriter.Writer writer) {
      this.writer = writer;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      if (listed.length <= chunk.count()) {
        listed = Heap.ints(chunk.count() + chunk.count() / 8 + 1);
      }
      writer.begin(chunk.ticket(), chunk.source());
      if (chunk.source().isMain() && duplicates) {
        renderDuplicates(chunk);
      } else if (chunk.source().isMain() && chunk.count() > 0) {
        if (renderer.isVerbatim() && chunk.records().isDense() && !writer.needsEveryEnd()) {
          copyRuns(chunk.records(), listEdges(chunk));
        } else {
          renderEach(chunk, 0, Integer.MAX_VALUE);
        }
      }
      writer.end();
    }

    /** A row that repeats its table's header is a duplicate too, though no method has seen it. */
    private void renderDuplicates(Chunk chunk) throws IOException {
      next = 0;
      if (!chunk.isPlain()) {
        chunk.forEachFiltered(
            (record, reason, key) -> {
              if (reason == Reason.DUPLICATE) {
                next = renderEach(chunk, next, record.from);
                renderer.addKeyless(chunk, record, writer.text(null));
                writer.endRecord();
              }
            });
      }
      renderEach(chunk, next, Integer.MAX_VALUE);
    }

    /**
     * Renders the records from {@code first} on that start before an offset. Returns the next one.
     */
    private int renderEach(Chunk chunk, int first, int before) throws IOException {
      long[] verdicts = chunk.verdicts();
      boolean needsKey = renderer.needsKey() || writer.needsKey();
      Slice scratch = new Slice();
      int end = before == Integer.MAX_VALUE ? chunk.count() : first;
      while (end < chunk.count() && chunk.records().start(end) < before) {
        end++;
      }
      int count = Verdict.listWritten(verdicts, first, end, duplicates, listed);
      for (int i = 0; i < count; i++) {
        int record = listed[i];
        Slice key = needsKey && chunk.key(record, scratch) ? scratch : null;
        if (renderer.add(chunk, record, key, verdicts[record], writer.text(key))) {
          writer.endRecord();
        }
      }
      return end;
    }

    /**
     * Lists the records at which a run of kept records starts or ends, and returns their number. It
     * has no branch, since duplicates come at random.
     */
    private int listEdges(Chunk chunk) {

      long[] verdicts = chunk.verdicts();
      int count = 0;
      int before = 1;
      for (int record = 0; record < chunk.count(); record++) {
        int dropped = Verdict.dropped(verdicts[record]);
        listed[count] = record;
        count += dropped ^ before;
        before = dropped;
      }
      return count;
    }

    private void copyRuns(Records records, int count) {
      Bytes bytes = records.bytes();
      Bytes text = writer.text(null);
      for (int i = 0; i < count; i += 2) {
        text.add(
            bytes.array(),
            records.start(listed[i]),
            i + 1 < count ? records.start(listed[i + 1]) : bytes.length());
      }
    }
  }
}
