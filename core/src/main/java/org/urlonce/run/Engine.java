package org.urlonce.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.Writing;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Target;
import org.urlonce.publish.Targets;
import org.urlonce.read.Census;
import org.urlonce.read.Feeds;
import org.urlonce.read.Heads;
import org.urlonce.read.Limits;
import org.urlonce.read.Passes;
import org.urlonce.read.Source;
import org.urlonce.read.SourceFinder;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Closer;
import org.urlonce.write.Outlet;
import org.urlonce.write.Renderer;
import org.urlonce.write.Router;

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
    Writing writing = job.writing();
    Sources sources = Sources.of(job, new SourceFinder(disk)::find);
    TempSpace.check(job.resources().tempDirectory());
    OutputChecks.check(job, sources);
    Limits limits = MemoryPlan.limitsOf(job);
    Heads heads = new Heads(job, limits);
    Renderer renderer = Renderer.of(job, sources.format(), heads::table);
    Router router = router(writing.output(), sources, renderer);

    // Freeing gigabytes of temporary files takes a while, so a failed run drops its outputs first.
    Closer scratch = closer.add(new Closer());
    Targets targets = closer.add(new Targets(disk, history != null && history.remembers()));
    Target target = targets.open(writing.output());
    Outlet duplicates =
        writing.duplicates() == null
            ? null
            : openFile(targets, writing.duplicates(), renderer.verbatim());
    Outlet stats =
        writing.stats() == null
            ? null
            : openFile(targets, writing.stats(), Renderer.of(job, Format.LINES, () -> null));

    Feeds feeds = scratch.add(new Feeds(sources.all(), limits));
    feeds.peek();
    MemoryPlan plan = MemoryPlan.of(job, sources.all(), compressions(sources));
    if (job.resources().wholeProcess()) {
      Heap.limitTo(plan.heapBytes());
    }
    TempSpace space =
        scratch.add(new TempSpace(disk, job.resources().tempDirectory(), plan.tempBytes()));
    Passes passes =
        new Passes(feeds, heads, limits, plan.budget().threads(), space, job.listener());
    Stages stages =
        new Stages(
            job,
            sources.all(),
            plan,
            space,
            hashes,
            renderer,
            new Outlet(target, router),
            duplicates);

    work(stages, passes, target);
    checkWhatWasRead(sources, passes.census());
    stages.finish();
    scratch.close();
    Totals totals =
        stages.totals(passes.census(), disk.bytesRead(), (System.nanoTime() - started) / 1e9);
    if (stats != null) {
      stats.writeWhole(totals.toJson() + "\n");
    }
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
  private void work(Stages stages, Passes passes, Target target) throws IOException {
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
      target.prepare();
      history.commit();
      stages.run(passes);
    }
  }

  private void checkWhatWasRead(Sources sources, Census census) throws IOException {
    for (Source source : sources.all()) {
      source.checkUnchanged();
    }
    census.keyWatch().check(job.parsing());
  }

  private static Outlet openFile(Targets targets, Path path, Renderer renderer) throws IOException {
    return new Outlet(
        targets.open(Output.file(path)),
        Router.single(Compression.ofFile(path.toString()), renderer));
  }

  private static Router router(Output output, Sources sources, Renderer renderer) {
    if (output instanceof Output.PartsOutput parts) {
      return Router.parts(parts, "", renderer);
    } else if (output instanceof Output.DirectoryOutput) {
      return Router.perInput(OutputNames.of(sources.inputs()), renderer);
    }
    return Router.single(
        output instanceof Output.FileOutput file
            ? Compression.ofFile(file.path().toString())
            : Compression.NONE,
        renderer);
  }

  /** The compressions that the outputs may use. */
  private List<Compression> compressions(Sources sources) {
    Output output = job.writing().output();
    List<Compression> all = new ArrayList<>();
    if (output instanceof Output.PartsOutput parts) {
      all.add(parts.compression());
    } else if (output instanceof Output.FileOutput file) {
      all.add(Compression.ofFile(file.path().toString()));
    } else if (output instanceof Output.DirectoryOutput) {
      sources.inputs().stream().map(Source::compression).distinct().forEach(all::add);
    }
    all.add(Compression.ofFile(String.valueOf(job.writing().duplicates())));
    return all;
  }
}
