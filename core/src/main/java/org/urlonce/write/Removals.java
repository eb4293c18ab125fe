package org.urlonce.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Reason;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.format.recognize.AnyFormat;
import org.urlonce.publish.Folder;
import org.urlonce.read.Limits;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;

/** Writes a row for each record that is not written: its file, its line, the reason and its key. */
public final class Removals implements RecordWriter {
  private final OrderedWriter output;
  private final int bufferBytes;

  /**
   * The source and the line at which the next chunk starts. Each chunk updates them in its turn.
   */
  private @Nullable Source source;

  private long nextLine;

  /** Writes to a file, which in a cluster may be a later part that needs no header. */
  public Removals(
      Folder folder, Compression compression, boolean hasHeader, int threads, Limits limits) {
    byte[] header = (hasHeader ? "file\tline\treason\tkey\n" : "").getBytes(US_ASCII);
    this.output =
        new OrderedWriter(
            folder, Router.single(compression, () -> new Bytes().add(header)), threads, limits);
    this.bufferBytes = limits.bufferBytes();
  }

  @Override
  public Supplier<ChunkVisitor> start() {
    Supplier<OrderedWriter.Writer> writers = output.start(bufferBytes);
    Turnstile numbering = new Turnstile();
    return () -> new Visitor(writers.get(), numbering);
  }

  @Override
  public void finish(Budget budget) throws IOException {
    output.finish();
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  private final class Visitor implements ChunkVisitor {
    private final OrderedWriter.Writer writer;
    private final IORunnable flush;
    private final Turnstile numbering;
    private final Bytes file = new Bytes();
    private final Map<Reason, byte[]> reasons = new EnumMap<>(Reason.class);

    /** The number of the line that starts at {@link #offset} in the chunk. */
    private long line;

    private int offset;
    private int nextRecord;

    Visitor(OrderedWriter.Writer writer, Turnstile numbering) {
      this.writer = writer;
      this.flush = writer::endRecord;
      this.numbering = numbering;
      for (Reason reason : Reason.values()) {
        reasons.put(reason, ("\t" + reason + "\t").getBytes(US_ASCII));
      }
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      numbering.inTurn(chunk.ticket(), () -> takeLines(chunk));
      writer.begin(chunk.ticket(), chunk.source());
      if (chunk.source().isMain()) {
        AnyFormat.addReportCell(
                Slice.of(chunk.source().name().getBytes(UTF_8)), file.clear(), () -> {})
            .add('\t');
        offset = 0;
        nextRecord = 0;
        chunk.forEachFiltered(
            (record, reason, key) -> {
              addJudged(chunk, record.from);
              add(chunk, record.from, reason, key);
            });
        addJudged(chunk, Integer.MAX_VALUE);
      }
      writer.end();
    }

    private void takeLines(Chunk chunk) {
      if (chunk.source().isMain()) {
        line = chunk.source().equals(source) ? nextLine : chunk.source().head().lines() + 1L;
        source = chunk.source();
        nextLine = line + chunk.records().lines();
      }
    }

    /** Adds the records that have a verdict, and start before an offset. */
    private void addJudged(Chunk chunk, int before) throws IOException {
      long[] verdicts = chunk.verdicts();
      Slice key = new Slice();
      for (;
          nextRecord < chunk.count() && chunk.records().start(nextRecord) < before;
          nextRecord++) {
        if (!Verdict.isKept(verdicts[nextRecord])) {
          add(
              chunk,
              chunk.records().start(nextRecord),
              Verdict.reason(verdicts[nextRecord]),
              chunk.key(nextRecord, key) ? key : key.clear());
        }
      }
    }

    private void add(Chunk chunk, int start, Reason reason, Slice key) throws IOException {
      line += chunk.source().layout().linesBetween(chunk.records().bytes().array(), offset, start);
      offset = start;
      Bytes row =
          writer.text(null).add(file).addDecimal(line).add(requireNonNull(reasons.get(reason)));
      // Escapes can make a key three times as long, so a long one is written in parts.
      AnyFormat.addReportCell(key, row, flush).add('\n');
      writer.endRecord();
    }
  }
}
