package org.urlonce.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.urlonce.History;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Need;
import org.urlonce.format.Layout;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.Limits;
import org.urlonce.settings.JobSettings;

/**
 * Writes each record's URL, a tab, and when a history first saw its key or a dash. For one thread.
 */
public final class Lookups implements ChunkVisitor {
  private final OrderedWriter.Writer writer;
  private final History history;

  private Lookups(OrderedWriter.Writer writer, History history) {
    this.writer = writer;
    this.history = history;
  }

  /** The history of a job, whose other settings must mean something here. */
  public static History historyOf(JobSettings job) {
    History history = job.selection().history();
    if (history == null
        || history.remembers()
        || history.forgets()
        || Need.of(job).size() > 1
        || !job.writing().suitsReport()) {
      throw new UsageException(
          "a lookup takes inputs, a store's dry run and resources, and writes one file or stream");
    }
    return history;
  }

  /** Makes a visitor for each thread. */
  public static Supplier<ChunkVisitor> to(OrderedWriter output, History history, Limits limits) {
    Supplier<OrderedWriter.Writer> writers = output.start(limits.chunkBytes());
    return () -> new Lookups(writers.get(), history);
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    long[] times = lookUp(chunk);
    Slice url = new Slice();
    writer.begin(chunk.ticket(), chunk.source());
    for (int record = 0; record < chunk.count(); record++) {
      Layout.addKeyText(
              chunk.key(record, url) ? chunk.writtenKey(record, url) : url.clear(),
              writer.text(null))
          .add('\t')
          .add((times[record] < 0 ? "-" : History.timeText(times[record])).getBytes(US_ASCII))
          .add('\n');
      writer.endRecord();
    }
    writer.end();
  }

  /** A history takes keys in their order. */
  private long[] lookUp(Chunk chunk) throws IOException {
    long[] times = chunk.verdicts();
    Arrays.fill(times, 0, chunk.count(), -1);
    Slice one = new Slice();
    Slice other = new Slice();
    List<Integer> records = new ArrayList<>();
    IntStream.range(0, chunk.count())
        .filter(record -> chunk.key(record, one))
        .forEach(records::add);
    records.sort(
        (a, b) -> {
          chunk.key(a, one);
          chunk.key(b, other);
          return Arrays.compareUnsigned(
              one.array, one.from, one.to, other.array, other.from, other.to);
        });
    try (History.Range range = history.openRange()) {
      for (int record : records) {
        chunk.key(record, one);
        times[record] = range.firstSeen(one.array, one.from, one.to);
      }
    }
    return times;
  }
}
