package org.urlonce.run;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Survey;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.Workspace;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import org.urlonce.read.Catalog;
import org.urlonce.read.Limits;
import org.urlonce.survey.Surveyor;
import org.urlonce.work.Closer;

/** One run of a job on this machine: check, work, commit. */
public final class Engine {
  private final Job job;

  private final Disk disk;

  private final @Nullable History history;
  private final long started = System.nanoTime();

  private Engine(Job job, Disk disk) {
    this.job = job;
    this.disk = disk;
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
    Planner planner = new Planner(job);
    try (Closer closer = new Closer()) {
      Engine engine = new Engine(job, disk);
      return engine.run(
          planner, new Setup(job, job.meansUrls(), limits, disk, hashes, closer), closer);
    }
  }

  /** Surveys a job's inputs, and writes the result as JSON to its output. */
  public static Survey survey(Job job, Disk disk) throws IOException {
    Surveyor.check(job);
    try (Closer closer = new Closer()) {
      Setup setup = new Setup(job, true, MemoryPlan.limitsOf(job), disk, KeyHash::random, closer);
      if (job.writing().output() instanceof Output.FileOutput file) {
        Overlaps.checkIsNone(file.path(), "the report", setup.sources.all());
      }
      Survey survey = new Surveyor(setup.work).run();
      setup.endReading();
      setup.outputs.writeReport(survey.toJson());
      new Engine(job, disk).commit(setup.targets);
      return survey;
    }
  }

  private Totals run(Planner planner, Setup setup, Closer closer) throws IOException {
    Outputs outputs = setup.outputs;
    Outputs.Writers writers =
        closer.add(outputs.writers(setup.catalog.agreement(), setup.sources.inputs(), setup.work));
    Stages stages = work(planner, setup.catalog, setup.sources, setup.work, outputs, writers);
    writers.finish(setup.endReading());
    writers.close();
    setup.scratch.close();
    Totals totals = stages.totals(disk.bytesRead(), (System.nanoTime() - started) / 1e9);
    outputs.writeStats(totals);
    commit(setup.targets);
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
