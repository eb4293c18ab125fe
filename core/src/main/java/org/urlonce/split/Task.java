package org.urlonce.split;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.SplitTask;
import org.urlonce.SplitWorker;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.Disk;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.ReadStats;
import org.urlonce.read.source.Archives;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;
import org.urlonce.work.Workers;

/** What one task works with. {@link KeyTasks} and {@link RecordTasks} have its steps. */
public final class Task implements SplitTask {
  /**
   * The part of the worker's memory that a task uses. Spark leaves 40% of the heap to a job's own
   * data.
   */
  private static final double HEAP_SHARE = 0.3;

  final SplitPlan plan;
  final SplitWorker worker;
  final Limits limits;
  final Budget budget;
  final TempSpace space;
  final Closer closer = new Closer();

  public Task(SplitPlan plan, SplitWorker worker) {
    long memory = worker.memory().bytes();
    this.plan = plan;
    this.worker = worker;
    this.limits = limits(Math.max(memory, WindowException.limitOf(Size.gibibytes(1))));
    this.budget = new Budget((long) (memory * HEAP_SHARE), 1);
    this.space =
        closer.add(new TempSpace(new Disk(), worker.tempDirectory(), budget.bytes() / 16, 0));
  }

  /**
   * The limits for reading, as on one machine with the default memory. They decide where chunks
   * end, so a task that is run again must have the same limits.
   */
  static Limits limits(long windowBytes) {
    return new Limits(256 << 10, 64 << 20, 64 << 20, windowBytes, 1);
  }

  @Override
  public Iterator<Map.Entry<Integer, byte[]>> scatter(int split) throws IOException {
    return explaining(() -> new KeyTasks(this).scatter(plan.splits().get(split)));
  }

  @Override
  public Iterator<Map.Entry<Integer, byte[]>> judge(Iterator<byte[]> blocks) throws IOException {
    return explaining(() -> new KeyTasks(this).judge(blocks));
  }

  @Override
  public void write(int split, Iterator<byte[]> verdicts) throws IOException {
    onRecords(tasks -> tasks.write(plan.splits().get(split), verdicts));
  }

  @Override
  public Iterator<Map.Entry<byte[], byte[]>> records(int split, Iterator<byte[]> verdicts)
      throws IOException {
    return explaining(() -> new RecordTasks(this).records(plan.splits().get(split), verdicts));
  }

  @Override
  public void writeRemoved(int split, Iterator<byte[]> verdicts) throws IOException {
    onRecords(tasks -> tasks.writeRemoved(plan.splits().get(split), verdicts));
  }

  @Override
  public void writeSorted(int shardOrRange, Iterator<Map.Entry<byte[], byte[]>> records)
      throws IOException {
    onRecords(tasks -> tasks.writeSorted(shardOrRange, records));
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  /** A pool of pages in a part of the memory. */
  PagePool pool(double share) {
    return new PagePool(space, budget.share(share));
  }

  Source source(Split split) {
    return split
        .file()
        .open(plan.files(), split.start(), split.end(), Archives.memberBytes(limits.windowBytes()));
  }

  /** Does some work with a reader of one source. */
  ReadStats read(Source source, IOConsumer<ChunkReader> work) throws IOException {
    try (SourceReaders readers = new SourceReaders(List.of(source), limits)) {
      Catalog catalog = new Catalog(plan.job(), List.of(source), limits, Purpose.RECORDS);
      ChunkReader reader =
          new ChunkReader(readers, catalog, plan.keys(), limits, 1, Listener.SILENT);
      work.accept(reader);
      return reader.stats();
    }
  }

  /** A visitor that first looks whether the task should stop. */
  ChunkVisitor cancellable(ChunkVisitor visitor) {
    ChunkVisitor check =
        chunk -> {
          if (worker.isCancelled()) {
            throw Workers.cancelled();
          }
        };
    return check.then(visitor);
  }

  private void onRecords(IOConsumer<RecordTasks> step) throws IOException {
    explaining(
        () -> {
          step.accept(new RecordTasks(this));
          return this;
        });
  }

  /** Runs a step. A message must not ask for {@code --memory}, which a task does not go by. */
  private <T> T explaining(IOSupplier<T> step) throws IOException {
    try {
      return step.get();
    } catch (UrlOnceException e) {
      String fault = String.valueOf(e.getMessage()).replaceFirst("[,;][^,;]*--memory.*", "");
      throw new UrlOnceException(
          e.getCause() instanceof WindowException
              ? fault + ", which a task has no room for; " + worker.memoryAdvice()
              : fault);
    }
  }
}
