package org.urlonce.spark;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.Disk;
import org.urlonce.read.Catalog;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.Limits;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.read.SourceReaders;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;
import org.urlonce.write.Counts;
import org.urlonce.write.Renderer;

/** What one task works with. It is all let go of when Spark ends the task. */
final class Task {
  /**
   * Those of one machine's default memory. They fix the chunks, so every task must have the same.
   */
  static final Limits LIMITS =
      new Limits(256 << 10, 64 << 20, 64 << 20, WindowException.limitOf(Size.gibibytes(1)), 1);

  /** Spark leaves 40% of the heap to a job's own data. */
  private static final double HEAP_SHARE = 0.3;

  final Plan plan;
  final Job job;
  final Configuration hadoop;
  final Budget budget;
  final TempSpace space;
  final Closer closer = new Closer();
  private @Nullable Source source;

  Task(Plan plan) {
    this.plan = plan;
    this.job = plan.arguments().job();
    this.hadoop = plan.hadoop().value().value();
    SparkConf conf = SparkEnv.get().conf();
    this.budget =
        new Budget((long) (Runtime.getRuntime().maxMemory() * HEAP_SHARE / tasksAtOnce(conf)), 1);
    this.space =
        closer.add(
            new TempSpace(new Disk(), Path.of(Utils.getLocalDir(conf)), budget.bytes() / 16));
    TaskCompletionListener cleanUp = context -> IOUtils.closeQuietly(closer);
    TaskContext.get().addTaskCompletionListener(cleanUp);
  }

  Renderer renderer() {
    return Renderer.of(job, plan.plainLines(), plan::layout);
  }

  /** The one split that this task reads. */
  Source source(Split split) {
    source =
        requireNonNullElseGet(
            source, () -> new HadoopSource(hadoop, split.file(), split.start(), split.end()));
    return source;
  }

  /** A pool of pages in a part of the memory. */
  PagePool pool(double share) {
    return new PagePool(space, budget.share(share));
  }

  /**
   * Takes a visitor over a split, and reports what was found.
   *
   * @param counts those of the verdicts, if the visitor has any
   */
  void read(Split split, ChunkVisitor visitor, @Nullable Counts counts) throws IOException {
    Source source = source(split);

    CRC32C checksum = new CRC32C();
    TaskContext context = TaskContext.get();
    ChunkVisitor summing =
        chunk -> {
          context.killTaskIfInterrupted();
          checksum.update(chunk.records().bytes().array(), 0, chunk.records().bytes().length());
        };
    ReadStats stats;
    try {
      stats = pass(source, summing.then(visitor));
    } catch (UrlOnceException e) {
      if (split.start() > 0) {
        // Only a read from the start of the file knows the number of a bad line.
        pass(new HadoopSource(hadoop, split.file(), 0, split.end()), chunk -> {});
      }
      throw e;
    }
    Counts known = requireNonNullElse(counts, new Counts());
    plan.reports()
        .add(
            new Report(
                split.index(),
                counts != null,
                checksum.getValue(),
                stats.records(),
                stats.blanks(),
                stats.finding(),
                known.kept(),
                known.filtered() + stats.filtered(),
                known.noKey()));
  }

  private ReadStats pass(Source source, ChunkVisitor visitor) throws IOException {
    try (SourceReaders readers = new SourceReaders(List.of(source), LIMITS)) {
      ChunkReader reader =
          new ChunkReader(
              readers,
              new Catalog(job, List.of(source), LIMITS, job.meansUrls()),
              plan.keys().value(),
              LIMITS,
              1,
              Listener.SILENT);
      reader.stream(() -> true, () -> visitor);
      return reader.stats();
    }
  }

  private static int tasksAtOnce(SparkConf conf) {
    Matcher local = Pattern.compile("local\\[(\\d+).*").matcher(conf.get("spark.master", ""));
    return local.matches()
        ? Integer.parseInt(local.group(1))
        : conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
  }
}
