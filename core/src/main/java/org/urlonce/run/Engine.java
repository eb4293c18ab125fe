package org.urlonce.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Output;
import org.urlonce.Survey;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.Need;
import org.urlonce.disk.Disk;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.publish.Targets;
import org.urlonce.read.Limits;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.run.check.Overlaps;
import org.urlonce.run.output.Outputs;
import org.urlonce.run.plan.MemoryAdvice;
import org.urlonce.run.plan.MemoryPlan;
import org.urlonce.run.plan.Planner;
import org.urlonce.run.resume.Resumption;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.StoreHooks;
import org.urlonce.survey.Surveyor;
import org.urlonce.work.Closer;
import org.urlonce.write.Lookups;
import org.urlonce.write.OrderedWriter;

/** One run of a job on this machine: check, work, commit. */
public final class Engine {
  private Engine() {}

  /** Runs a job. Tests can pass a disk that fails, or a hash with many collisions. */
  public static Totals run(JobSettings job, Disk disk, Supplier<KeyHash> hashes)
      throws IOException {
    return run(job, MemoryPlan.limitsOf(job), disk, hashes);
  }

  /**
   * Runs a job with other sizes for reading. Tests make chunks so small that many threads have
   * work.
   */
  public static Totals run(JobSettings job, Limits limits, Disk disk, Supplier<KeyHash> hashes)
      throws IOException {
    long started = System.nanoTime();
    Planner planner = new Planner(job);
    try (Closer closer = new Closer()) {
      Setup setup = new Setup(job, Purpose.RECORDS, limits, disk, hashes, closer);
      Resumption resumption = setup.resumption;
      Outputs.Writers writers = closer.add(setup.writers());
      Stages stages = new Stages(planner, setup, writers);
      if (resumption == null || resumption.owesWork()) {
        stages.run();
        writers.finish(setup.endReading());
      }
      IOUtils.close(writers, setup.scratch);
      Totals totals = stages.totals(disk.bytesRead(), (System.nanoTime() - started) / 1e9);
      totals = resumption == null ? totals : resumption.finish(totals);
      IORunnable showStats = setup.outputs.prepareStats(totals);
      commit(
          setup.targets,
          resumption == null || resumption.owesCommit() ? job.selection().history() : null);
      showStats.run();
      return totals;
    } catch (UrlOnceException e) {
      throw MemoryAdvice.forAllFiles(e, job, disk);
    }
  }

  /** See {@link org.urlonce.UrlOnce#clearStats}. */
  public static void clearStats(JobSettings job, Disk disk) throws IOException {
    Path stats = job.writing().stats();
    if (stats != null && Files.isRegularFile(stats) && Overlaps.isApart(stats, job)) {
      Overlaps.checkPlaces(job);
      try (Targets targets = new Targets(disk, /* durable= */ true, job.listener())) {
        targets.openAlone(Output.file(stats)).clear();
      }
    }
  }

  /** Surveys a job's inputs, and writes the result as JSON to its output. */
  public static Survey survey(JobSettings job) throws IOException {
    Surveyor.check(job);
    try (Closer closer = new Closer()) {
      Setup setup =
          new Setup(
              job, Purpose.URLS, MemoryPlan.limitsOf(job), new Disk(), KeyHash::random, closer);
      setup.checkReplacesNoInput();
      Survey survey = new Surveyor(setup.work).run();
      setup.endReading();
      setup.outputs.writeReport(survey.toJson());
      commit(setup.targets, null);
      return survey;
    } catch (UrlOnceException e) {
      throw MemoryAdvice.forAllFiles(e, job, new Disk());
    }
  }

  /** Writes each URL of a job's inputs with the time at which its history first saw it. */
  public static void lookUp(JobSettings job) throws IOException {
    History history = historyToAsk(job);
    try (Closer closer = new Closer()) {
      Setup setup =
          new Setup(
              job,
              Purpose.KEYS,
              MemoryPlan.limitsOf(job).impatient(),
              new Disk(),
              KeyHash::random,
              closer);
      setup.checkReplacesNoInput();
      OrderedWriter output = closer.add(setup.outputs.lines(setup.work));
      ChunkReader reader = setup.work.reader();
      Planner planner = new Planner(job);
      reader.readInRounds(() -> true);
      do {
        try (ChunkIndex chunks = new ChunkIndex(setup.work.space())) {
          planner
              .startLookups(setup.work, history)
              .run(chunks, Lookups.to(output, reader.limits()));
        }
      } while (reader.nextRound());
      setup.endReading();
      output.finish();
      commit(setup.targets, null);
    }
  }

  /**
   * Commits the outputs and the history. The output comes first, so that a crash in between repeats
   * URLs and does not lose them.
   */
  private static void commit(Targets targets, @Nullable History history) throws IOException {
    targets.prepare();
    StoreHooks.of(history).prepare();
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

  /** Returns a job's history, and refuses a job with settings that make no sense for a lookup. */
  private static History historyToAsk(JobSettings job) {
    History history = job.selection().history();
    if (history == null
        || history.remembers()
        || job.selection().store().forgets()
        || Need.of(job).size() > 1
        || !job.writing().suitsReport()) {
      throw new UsageException(
          "a lookup takes inputs, a store's dry run and resources, and writes one file or stream");
    }
    return history;
  }
}
