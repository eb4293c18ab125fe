package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.spill.PagePool;
import org.urlonce.work.Closer;

/**
 * The partition and sort methods, which serve every option: group the keys, judge each group, and
 * read the inputs again to write the survivors. They differ only in their {@link Grouper}. Keys may
 * come in any order, so the inputs may also be read side by side.
 */
public final class GroupingMethod implements Deduplicator {
  /** The part of the memory for verdicts. The groupers are drained in the rest. */
  private static final double VERDICT_SHARE = 0.3;

  private final Workspace work;
  private final List<Grouper> groupers;
  private final Function<VerdictSink, GroupSink> judges;

  /** The two reads of the inputs, and the transport of the verdicts to the second read. */
  public interface Reads extends Closeable {
    /** Gives all keys to sinks, of which each thread has its own. */
    void feed(Supplier<KeySink> sinks) throws IOException;

    /** A new sink for one thread's verdicts. A record that gets no verdict is a duplicate. */
    VerdictSink newSink();

    void write() throws IOException;
  }

  /**
   * Groups with each grouper in turn. A history needs sorted keys, so if the job has a history, the
   * last grouper must sort.
   */
  public GroupingMethod(
      Workspace work, List<Grouper> groupers, Function<VerdictSink, GroupSink> judges) {
    this.judges = judges;
    this.work = work;
    this.groupers = new ArrayList<>(groupers);
  }

  @Override
  public Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException {
    run(pool -> new InOrder(chunks, delivery, pool));
    return Optional.empty();
  }

  /**
   * This method with an extra first read, which counts hashes. Only the keys that {@link
   * CountingFilter} finds crowded are then grouped.
   */
  public Deduplicator withCountingFilter() {
    return (chunks, delivery) -> {
      run(
          pool ->
              new InOrder(chunks, delivery, pool) {
                @Override
                public void feed(Supplier<KeySink> sinks) throws IOException {
                  CountingFilter filter = new CountingFilter(work);
                  work.reader().read(chunks, filter::counter);
                  work.reader()
                      .replay(
                          ChunkReader.COMPARING,
                          chunks,
                          number -> true,
                          () -> true,
                          () -> filter.feeder(sinks.get(), newSink()));
                }
              });
      return Optional.empty();
    };
  }

  /** Does the job with reads that keep the verdicts in a pool. */
  public void run(Function<PagePool, Reads> reading) throws IOException {
    try (Reads reads = reading.apply(work.pool(VERDICT_SHARE));
        Closer ranges = new Closer()) {
      reads.feed(groupers.get(0)::intake);
      while (!groupers.isEmpty()) {
        try (Grouper grouper = groupers.remove(0)) {
          grouper.drain(
              work.budget().share(1 - VERDICT_SHARE),
              groupers.isEmpty()
                  ? () -> ranges.add(judges.apply(reads.newSink()))
                  : groupers.get(0)::intake);
        }
      }
      reads.write();
    }
  }

  /** Reads all inputs in order, as one sequence of chunks. */
  private class InOrder implements Reads {
    private final ChunkIndex chunks;
    private final Delivery delivery;
    private final VerdictShuffle verdicts;

    InOrder(ChunkIndex chunks, Delivery delivery, PagePool pool) {
      this.chunks = chunks;
      this.delivery = delivery;
      this.verdicts =
          new VerdictShuffle(
              pool, work.expectedChunks(), work.budget().threads(), Verdict.DUPLICATE);
    }

    @Override
    public void feed(Supplier<KeySink> sinks) throws IOException {
      work.reader().read(chunks, () -> new KeyFeeder(sinks.get(), 0));
    }

    @Override
    public VerdictSink newSink() {
      return verdicts.new Sender();
    }

    @Override
    public void write() throws IOException {
      Supplier<ChunkVisitor> outputs = delivery.start();
      work.reader().replayInputs(chunks, () -> verdicts.receiver().then(outputs.get()));
    }

    @Override
    public void close() throws IOException {
      verdicts.close();
    }
  }
}
