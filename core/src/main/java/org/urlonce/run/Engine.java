package org.urlonce.run;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.Workspace;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import org.urlonce.read.Catalog;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Limits;
import org.urlonce.read.Source;
import org.urlonce.read.SourceFinder;
import org.urlonce.read.SourceReaders;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Closer;

/** One run of a job on this machine: check, work, commit. */
public final class Engine {
  private final Job job;
  private final Limits limits;
  private final Disk disk;
  private final Supplier<KeyHash> hashes;
  private final @Nullable History history;
  private final long started = System.nanoTime();

  private Engine(Job job, Limits limits, Disk disk, Supplier<KeyHash> hashes) {
    this.job = job;
    this.limits = limits;
    this.disk = disk;
    this.hashes = hashes;
    this.history = job.selection().history();
  }

  /** Runs a job. Tests bring a disk that fails, or a hash that is no good. */
  public static Totals run(Job job, Disk disk, Supplier<KeyHash> hashes) throws IOException {
    return run(job, MemoryPlan.limitsOf(job), disk, hashes);
  }

  /**
   * The same, with other sizes for reading. Tests make chunks so small that many threads have work.
   */
  public static Totals run(Job job, Limits limits, Disk disk, Supplier<KeyHash> hashes)
      throws IOException {
    try (Closer closer = new Closer()) {
      return new Engine(job, limits, disk, hashes).run(closer);
    }
  }

  private Totals run(Closer closer) throws IOException {
    Heap.Limit heap = closer.add(new Heap.Limit());
    Planner planner = new Planner(job);
    Overlaps.checkPlaces(job);
    TempSpace.check(job.resources().tempDirectory());

    // Freeing gigabytes of temporary files takes a while, so a failed run drops its outputs first.
    Closer scratch = closer.add(new Closer());
    // An output is noted before the inputs are measured: if it is one, no line may come in between.
    Targets targets =
        closer.add(new Targets(disk, history != null && history.remembers(), job.listener()));
    Outputs outputs = new Outputs(job, targets);
    Sources sources = Sources.of(job, new SourceFinder(disk)::find);
    Overlaps.checkSources(job, sources.all());

    heap.set(MemoryPlan.heapBeforePlan(job));
    Catalog catalog = new Catalog(job, sources.all(), limits);
    catalog.recognizeFiles();
    outputs.checkNames(sources, catalog.agreement().inputLayout());
    SourceReaders readers = scratch.add(new SourceReaders(sources.all(), limits));
    catalog.recognizeFirstPipe(readers);

    MemoryPlan plan = MemoryPlan.of(job, limits, sources.all(), outputs.compressorBytes(sources));
    heap.set(plan.heapBytes());
    int threads = plan.budget().threads();
    TempSpace space =
        scratch.add(new TempSpace(disk, job.resources().tempDirectory(), plan.tempBytes()));
    ChunkReader reader = new ChunkReader(readers, catalog, limits, threads, job.listener());
    Workspace work =
        new Workspace(
            job, reader, space, plan.budget(), hashes, Planner.expectedBytes(sources.all()));
    Outputs.Writers writers =
        closer.add(outputs.writers(catalog.agreement(), sources.inputs(), work));
    Stages stages = work(planner, catalog, sources, work, outputs, writers);

    for (Source source : sources.all()) {
      source.checkUnchanged();
    }
    reader.stats().checkKeys();
    MemoryPlan last = plan.afterReading(job, limits, sources.all());
    heap.set(last.heapBytes());
    writers.finish(last.budget());
    writers.close();
    scratch.close();
    Totals totals = stages.totals(disk.bytesRead(), (System.nanoTime() - started) / 1e9);
    outputs.writeStats(totals);
    commit(targets);
    return totals;
  }

  /** The output comes first, so that a crash in between repeats URLs and does not lose them. */
  private void commit(Targets targets) throws IOException {
    targets.prepare();
    if (history != null) {
      history.prepare();
    }
    targets.commit();
    try {
      if (history != null) {
        history.commit();
      }
    } catch (UrlOnceException e) {
      throw new UrlOnceException(
          e.getMessage() + "; the output is whole, but its URLs may come again", e);
    }
  }

  /**
   * Runs the stages once, or with a history and a stream for output, up to each pause in a pipe.
   */
  private Stages work(
      Planner planner,
      Catalog catalog,
      Sources sources,
      Workspace work,
      Outputs outputs,
      Outputs.Writers writers)
      throws IOException {
    boolean toStream = job.writing().output() instanceof Output.StreamOutput;
    boolean commitsAtPauses =
        history != null && history.remembers() && toStream && planner.worksInBatches();
    WaitNotice notice =
        new WaitNotice(
            job.listener(),
            toStream && !commitsAtPauses && (history == null || !history.forgets()));
    work.reader().whenIdle(notice::idle);
    Stages stages =
        new Stages(
            planner,
            catalog,
            sources.all(),
            work,
            writers,
            notice,
            outputs.copiesAny(catalog.agreement().inputLayout()));
    if (history != null) {
      history.begin();
    }
    if (commitsAtPauses) {
      work.reader().stopAtPauses();
    }
    stages.run();
    while (history != null && commitsAtPauses && work.reader().nextBatch()) {
      outputs.sync();
      history.commit();
      stages.run();
    }
    return stages;
  }
}
