package org.urlonce.split;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.urlonce.FileStore;
import org.urlonce.Method;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.format.recognize.Agreement;
import org.urlonce.format.recognize.FileNames;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.chunk.Position;
import org.urlonce.read.source.Finder;
import org.urlonce.read.source.Source;
import org.urlonce.read.source.Sources;
import org.urlonce.run.check.OutputNames;
import org.urlonce.run.plan.KeyPlanner;
import org.urlonce.run.plan.Planner;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Writing;
import org.urlonce.work.Budget;

/** Finds a job's files, checks their heads, and cuts them into splits. */
public final class SplitPlanner {
  /** About this many bytes of text go to each task that compares keys. */
  private static final long PARTITION_BYTES = 128 << 20;

  /**
   * The limit on a decoder's window. It can be huge, since only the start of a file is decoded
   * here, which touches little of any window.
   */
  private static final long WINDOW = 1L << 31;

  private final JobSettings job;
  private final FileStore files;

  /** Refuses the options that work only on one machine. */
  public SplitPlanner(JobSettings job, FileStore files) {
    Writing writing = job.writing();
    if (job.selection().history() != null
        || writing.duplicates() != null
        || writing.resume()
        || job.resources().method() != Method.AUTO) {
      throw new UsageException(
          "a job in splits has no store, no file of duplicates, no resuming and no choice of method");
    } else if (writing.output() instanceof Output.FileOutput
        || writing.output() instanceof Output.StreamOutput) {
      throw new UsageException("a job in splits writes a directory");
    }
    if (writing.removed() != null) {
      FileNames.checkTsv(writing.removed());
    }
    this.job = job;
    this.files = files;
  }

  /** See {@link org.urlonce.SplitJob#plan}. */
  public SplitPlan plan(long splitBytes, int parallelism) throws IOException {
    Finder finder = new ClusterFinder(files);
    Limits limits = Task.limits(WINDOW);
    Catalog catalog = new Catalog(job, Sources.of(job, finder).all(), limits, Purpose.RECORDS);
    List<Source> sources = catalog.recognizeFiles();
    Agreement agreement = catalog.agreement();
    return new SplitPlan(
        job,
        files,
        KeyPlanner.plan(job, finder, limits),
        cut(sources, splitBytes),
        agreement.inputLayout(),
        agreement.inputsArePlain(),
        Budget.clamp(
            Planner.expectedBytes(sources) / PARTITION_BYTES, parallelism, Position.MOST_SPLITS),
        ThreadLocalRandom.current().nextLong());
  }

  private List<Split> cut(List<Source> sources, long splitBytes) throws UrlOnceException {
    boolean perInput = job.writing().output() instanceof Output.DirectoryOutput;
    int common =
        perInput
            ? OutputNames.commonLength(
                sources.stream().filter(Source::isMain).toList(), this::pathOf)
            : 0;
    List<Split> splits = new ArrayList<>();
    for (Source source :
        sources.stream().sorted(Comparator.comparing(each -> !each.isMain())).toList()) {
      boolean ownOutput = perInput && source.isMain();
      // Only a read from the start of a file knows the numbers of its lines.
      long step =
          !ownOutput
                  && job.writing().removed() == null
                  && source.encoding().verbatim()
                  && !source.isDecoded()
                  && source.layout().splitsAnywhere()
              ? splitBytes
              : source.size();
      Split.File file = Split.File.of(source);
      long start = 0;
      do {
        // The head must be whole in the first split.
        long end = Math.min(source.size(), Math.max(start, source.head().length()) + step);
        splits.add(
            new Split(
                splits.size(),
                file,
                start,
                end,
                ownOutput ? pathOf(source).substring(common) : ""));
        start = end;
      } while (start < source.size());
    }
    if (splits.size() > Position.MOST_SPLITS) {
      throw new UrlOnceException(
          "there would be "
              + splits.size()
              + " splits, and "
              + Position.MOST_SPLITS
              + " are the most; make them larger");
    }
    return splits;
  }

  private String pathOf(Source source) {
    return ((StoreSource) source.container()).entry().location().getPath()
        + source.pathInContainer()
        + OutputNames.suffix(job, source);
  }
}
