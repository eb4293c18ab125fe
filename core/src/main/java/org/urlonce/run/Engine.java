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
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import org.urlonce.read.Catalog;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Limits;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.read.SourceFinder;
import org.urlonce.read.SourceReaders;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Closer;
import org.urlonce.write.Renderer;

/** One run of a job on this machine: check, work, commit. */
public final class Engine {
  private final Job job;
  private final Disk disk;
  private final Supplier<KeyHash> hashes;
  private final @Nullable History history;
  private final long started = System.nanoTime();

  private Engine(Job job, Disk disk, Supplier<KeyHash> hashes) {
    this.job = job;
    this.disk = disk;
    this.hashes = hashes;
    this.history = job.selection().history();
  }

  /** Runs a job. Tests bring a disk that fails, or a hash that is no good. */
  public static Totals run(Job job, Disk disk, Supplier<KeyHash> hashes) throws IOException {
    try (Closer closer = new Closer()) {
      return new Engine(job, disk, hashes).run(closer);
    }
  }

  private Totals run(Closer closer) throws IOException {
    Sources sources = Sources.of(job, new SourceFinder(disk)::find);
    Limits limits = MemoryPlan.limitsOf(job);
    TempSpace.check(job.resources().tempDirectory());
    checkHeads(sources, limits);

    // Freeing gigabytes of temporary files takes a while, so a failed run drops its outputs first.
    Closer scratch = closer.add(new Closer());
    Targets targets = closer.add(new Targets(disk, history != null && history.remembers()));
    Catalog heads = new Catalog(job, limits);
    Outputs outputs =
        new Outputs(job, sources, Renderer.of(job, sources.format(), heads::table), targets);

    SourceReaders feeds = scratch.add(new SourceReaders(sources.all(), limits));
    feeds.peek();
    MemoryPlan plan = MemoryPlan.of(job, sources.all(), outputs.packerBytes());
    if (job.resources().wholeProcess()) {
      Heap.limitTo(plan.heapBytes());
    }
    TempSpace space =
        scratch.add(new TempSpace(disk, job.resources().tempDirectory(), plan.tempBytes()));
    ChunkReader passes =
        new ChunkReader(feeds, heads, limits, plan.budget().threads(), space, job.listener());
    Stages stages = new Stages(job, sources.all(), plan, space, hashes, outputs);

    work(stages, passes, outputs);
    checkWhatWasRead(sources, passes.census());
    outputs.finish();
    scratch.close();
    Totals totals =
        stages.totals(passes.census(), disk.bytesRead(), (System.nanoTime() - started) / 1e9);
    outputs.writeStats(totals);
    commit(targets);
    return totals;
  }

  /** A wrong header in the last of many tables should not show only after an hour's work. */
  private void checkHeads(Sources sources, Limits limits) throws IOException {
    Catalog heads = new Catalog(job, limits);
    for (Source source : sources.all()) {
      if (sources.all().size() > 1 && source.format().isTable() && !source.isPipe()) {
        heads.check(source);
      }
    }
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
  private void work(Stages stages, ChunkReader passes, Outputs outputs) throws IOException {
    boolean commitsAtPauses =
        history != null
            && history.remembers()
            && job.writing().output() instanceof Output.StreamOutput
            && Methods.canStream(job);
    if (history != null) {
      history.begin();
    }
    if (commitsAtPauses) {
      passes.stopAtPauses();
    }
    stages.run(passes);
    while (history != null && commitsAtPauses && passes.nextBatch()) {
      outputs.sync();
      history.commit();
      stages.run(passes);
    }
  }

  private void checkWhatWasRead(Sources sources, ReadStats census) throws IOException {
    for (Source source : sources.all()) {
      source.checkUnchanged();
    }
    census.keyWatch().check(job.parsing());
  }
}
