package org.urlonce.run;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.Workspace;
import org.urlonce.disk.Disk;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.key.KeyPlan;
import org.urlonce.publish.Targets;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.check.ListCheck;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.source.Finder;
import org.urlonce.read.source.LocalFinder;
import org.urlonce.read.source.Source;
import org.urlonce.read.source.Sources;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.run.check.Overlaps;
import org.urlonce.run.output.Outputs;
import org.urlonce.run.plan.KeyPlanner;
import org.urlonce.run.plan.MemoryPlan;
import org.urlonce.run.plan.Planner;
import org.urlonce.run.resume.Fingerprint;
import org.urlonce.run.resume.Resumption;
import org.urlonce.settings.JobSettings;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;

/**
 * All that comes before the first record is read: the checks, the open outputs, and the shares of
 * the memory.
 */
final class Setup {
  /**
   * How many temporary files a job may open beyond those that it needs. A job with a store gets
   * none: it must work with 64 open files in all, and the jars take half of those.
   */
  private static final int SPARE_FILES = 14;

  /**
   * The readers and the temporary files. Freeing gigabytes takes a while, so they are closed after
   * a failed run has dropped its outputs.
   */
  final Closer scratch;

  final Targets targets;
  final Outputs outputs;
  final Sources sources;
  final Catalog catalog;
  final Workspace work;
  final @Nullable Resumption resumption;

  private final Heap.Limit heap;
  private final MemoryPlan plan;
  private final ListCheck lists;

  /** Gets a job ready, and leaves what it opens to a closer. */
  Setup(
      JobSettings job,
      Purpose purpose,
      Limits limits,
      Disk disk,
      Supplier<KeyHash> hashes,
      Closer closer)
      throws IOException {
    History history = job.selection().history();
    heap = closer.add(new Heap.Limit());
    Overlaps.checkPlaces(job);
    Engine.clearStats(job, disk);
    TempSpace.check(job.resources().tempDirectory());
    scratch = closer.add(new Closer());

    // Note the outputs' state before the inputs' sizes are taken. If an output is also an input, a
    // line that is appended in between must not be lost.
    targets =
        closer.add(
            new Targets(
                disk,
                job.writing().resume() || (history != null && history.remembers()),
                job.listener()));
    outputs = new Outputs(job, purpose, targets);
    if (history != null) {
      history.begin();
    }
    Fingerprint fingerprint =
        job.writing().resume() ? new Fingerprint(job, new LocalFinder(disk)) : null;
    Finder finder = requireNonNullElseGet(fingerprint, () -> new LocalFinder(disk));
    heap.set(MemoryPlan.heapBeforePlan(job));
    List<Source> found = Sources.of(job, finder).all();
    Overlaps.checkReports(job, found);

    catalog = new Catalog(job, found, limits, purpose);
    sources = new Sources(catalog.recognizeFiles());
    Overlaps.checkKeepsSkipped(job, found, sources.all());
    outputs.checkNames(sources, catalog.agreement().inputLayout());
    KeyPlan keys =
        KeyPlanner.plan(job, fingerprint == null ? finder : fingerprint.ofLists(), limits);
    SourceReaders readers = scratch.add(new SourceReaders(sources.all(), limits));
    catalog.recognizeFirstPipe(readers);

    plan =
        new MemoryPlan(
            job,
            limits,
            sources.all(),
            catalog.headBytes(),
            outputs.compressorBytes(sources),
            keys);
    heap.set(plan.heapBytes());
    TempSpace space =
        scratch.add(
            new TempSpace(
                disk,
                job.resources().tempDirectory(),
                plan.tempBytes(),
                history == null ? SPARE_FILES : 0));
    readers.spillIn(space);
    ChunkReader reader =
        new ChunkReader(readers, catalog, keys, limits, plan.budget().threads(), job.listener());
    resumption =
        fingerprint == null
            ? null
            : new Resumption(
                job,
                targets,
                outputs.resumable().orElseThrow(),
                outputs.reports(),
                fingerprint.parts());
    lists = new ListCheck(job.checksLists(), job.parsing(), job.listener());
    reader.countingFor(lists);
    if (lists.isOpen()
        && outputs.isStream()
        && sources.inputs().stream().noneMatch(Source::isPipe)) {
      // What goes to a stream cannot be taken back, so the inputs are looked at before it begins.
      reader.beforeInputs(
          () -> {
            reader.preview(lists, lists::isOpen, chunk -> {});
            lists.end();
          });
    }
    work =
        new Workspace(
            job, reader, space, plan.budget(), hashes, Planner.expectedBytes(sources.all()));
  }

  Outputs.Writers writers() {
    return outputs.writers(catalog.agreement(), sources.inputs(), work);
  }

  /** For a job whose output is a report about its inputs. */
  void checkReplacesNoInput() throws IOException {
    if (work.job().writing().output() instanceof Output.FileOutput file) {
      Overlaps.checkIsNone(file.path(), "the report", sources.all());
    }
  }

  /**
   * If all records have been read, fails if they show that the key of the inputs or of a list is
   * the wrong one.
   */
  void checkKeys() throws UrlOnceException {
    if (work.reader().isAtEnd()) {
      work.reader().stats().checkKeys();
      lists.end();
    }
  }

  /** Makes the checks that need all records, and returns what is free for the rest of the run. */
  Budget endReading() throws IOException {
    for (Source source : sources.all()) {
      source.checkUnchanged();
    }
    checkKeys();
    Budget free = plan.endReading();
    heap.set(plan.heapBytes());
    return free;
  }
}
