package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.Size;
import org.urlonce.SplitJob;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import scala.Tuple2;

/**
 * Runs a job on Spark 3.5 or 4: the steps of a {@link SplitTask}, with Spark's shuffles between
 * them.
 */
public final class SparkJob {
  private static final Pattern LOCAL_THREADS = Pattern.compile("local(?:\\[(\\d+).*)?");

  private final JavaSparkContext spark;
  private final HadoopFiles files;
  private final SplitJob job;
  private final Set<Path> reports = new HashSet<>();

  private SparkJob(JavaSparkContext spark, Job job) throws IOException {
    this.spark = spark;
    this.files = new HadoopFiles(spark.hadoopConfiguration());
    Size splitSize =
        new Size(spark.getConf().getSizeAsBytes("spark.files.maxPartitionBytes", "128m"));
    this.job = SplitJob.plan(job, files, splitSize, spark.defaultParallelism());
  }

  /**
   * Runs a job whose inputs are {@linkplain Input#named named} as Hadoop names them.
   *
   * @param directory where its output goes, which must be new or empty
   * @param stats a file for the totals as JSON, or null
   */
  public static Totals run(
      JavaSparkContext spark, Job job, String directory, @Nullable String stats)
      throws IOException {
    return run(spark, job, directory, stats, null);
  }

  /**
   * Like the other {@code run}, but {@code removed} names the job's file of removed records, which
   * need not be a path on this machine.
   */
  public static Totals run(
      JavaSparkContext spark,
      Job job,
      String directory,
      @Nullable String stats,
      @Nullable String removed)
      throws IOException {
    long started = System.nanoTime();
    SparkJob planned = new SparkJob(spark, job);
    try (Staging staging = Staging.open(planned.files, directory);
        ReportFile statsFile = stats == null ? null : planned.openReport(stats, staging);
        ReportFile removedFile =
            planned.job.removed().isEmpty()
                ? null
                : planned.openReport(
                    requireNonNullElse(removed, planned.job.removed().get()), staging)) {
      if (statsFile != null) {
        statsFile.clear();
      }
      Dispatch dispatch = planned.dispatch(staging);
      List<String> written = planned.runSteps(dispatch, removedFile);
      Totals totals =
          planned.job.sum(dispatch.reports().value(), (System.nanoTime() - started) / 1e9);
      if (statsFile != null) {
        statsFile.write(out -> out.write((totals.toJson() + "\n").getBytes(UTF_8)));
      }
      staging.publish(
          spark,
          written,
          planned.job.finalNames(
              written.stream().map(name -> name.substring(name.indexOf('/') + 1)).toList()));
      if (removedFile != null) {
        removedFile.publish();
      }
      if (statsFile != null) {
        statsFile.publish();
      }
      return totals;
    } catch (SparkException e) {
      throw explain(e);
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
  }

  private ReportFile openReport(String name, Staging staging) throws IOException {
    Path path = files.of(HadoopFiles.path(name)).makeQualified(HadoopFiles.path(name));
    if (staging.holds(path) || job.reads(path.toUri())) {
      throw new UsageException(name + ": a report cannot replace an input, or go into the output");
    } else if (!reports.add(path)) {
      throw new UsageException(name + ": two outputs cannot go to the same place");
    }
    return new ReportFile(files.of(path), path, name);
  }

  private Dispatch dispatch(Staging staging) throws IOException {
    SparkConf conf = spark.getConf();
    Matcher local = LOCAL_THREADS.matcher(spark.master());
    int tasksAtOnce =
        local.matches()
            ? Integer.parseInt(requireNonNullElse(local.group(1), "1"))
            : conf.getInt("spark.executor.cores", 0);
    return new Dispatch(
        spark.broadcast(job.toBytes()),
        files,
        staging.uri(),
        tasksAtOnce,
        conf.get("spark.local.dir", ""),
        spark.sc().collectionAccumulator());
  }

  /**
   * Returns the files that were written, in the order of their tasks. Spark throws {@code
   * SparkException} without declaring it, so it is declared here for the caller to catch.
   */
  private List<String> runSteps(Dispatch dispatch, @Nullable ReportFile removed)
      throws SparkException, IOException {
    if (job.inputSplits() == 0) {
      return List.of();
    }
    // A block's key is the number of its target partition. An Integer is its own hash, so partition
    // n gets the blocks with key n.
    JavaRDD<byte[]> verdicts =
        spark
            .parallelize(
                new ArrayList<>(IntStream.range(0, job.splits()).boxed().toList()), job.splits())
            .flatMapToPair(split -> tuples(new Attempt(dispatch).task.scatter(split)))
            .partitionBy(new HashPartitioner(job.partitions()))
            .values()
            .mapPartitionsToPair(blocks -> tuples(new Attempt(dispatch).task.judge(blocks)))
            .partitionBy(new HashPartitioner(job.inputSplits()))
            .values();
    if (removed != null) {
      removed.write(out -> joinRemoved(dispatch, verdicts, out));
    }
    return job.sorts() ? writeSorted(dispatch, verdicts) : write(dispatch, verdicts);
  }

  /** Each split writes a file of its removed records, and the driver joins those files. */
  private void joinRemoved(Dispatch dispatch, JavaRDD<byte[]> verdicts, OutputStream out)
      throws IOException {
    List<String> parts =
        verdicts
            .mapPartitionsWithIndex(
                (split, blocks) -> {
                  Attempt attempt = new Attempt(dispatch);
                  attempt.task.writeRemoved(split, blocks);
                  return attempt.files();
                },
                false)
            .collect();
    for (String part : parts) {
      Path file = HadoopFiles.child(new Path(dispatch.staging()), part);
      try (InputStream in = files.of(file).open(file)) {
        in.transferTo(out);
      }
    }
  }

  private static List<String> write(Dispatch dispatch, JavaRDD<byte[]> verdicts) {
    return verdicts
        .mapPartitionsWithIndex(
            (split, blocks) -> {
              Attempt attempt = new Attempt(dispatch);
              attempt.task.write(split, blocks);
              return attempt.files();
            },
            false)
        .collect();
  }

  private List<String> writeSorted(Dispatch dispatch, JavaRDD<byte[]> verdicts) {
    JavaPairRDD<byte[], byte[]> records =
        JavaPairRDD.fromJavaRDD(
            verdicts.mapPartitionsWithIndex(
                (split, blocks) -> tuples(new Attempt(dispatch).task.records(split, blocks)),
                false));
    Comparator<byte[]> rising = (Comparator<byte[]> & Serializable) Arrays::compareUnsigned;
    Comparator<byte[]> order = job.sortsDownward() ? rising.reversed() : rising;
    return (job.shards() > 0
            ? records.repartitionAndSortWithinPartitions(new ByShard(job.shards()), order)
            : records.sortByKey(order, true, job.partitions()))
        .mapPartitionsWithIndex(
            (index, sorted) -> {
              Attempt attempt = new Attempt(dispatch);
              attempt.task.writeSorted(index, map(sorted, pair -> Map.entry(pair._1(), pair._2())));
              return attempt.files();
            },
            false)
        .collect();
  }

  private static <K, V> Iterator<Tuple2<K, V>> tuples(Iterator<Map.Entry<K, V>> entries) {
    return map(entries, entry -> new Tuple2<>(entry.getKey(), entry.getValue()));
  }

  private static <T, R> Iterator<R> map(Iterator<T> items, Function<T, R> function) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public R next() {
        return function.apply(items.next());
      }
    };
  }

  /** Returns our own error if it is among the causes, or else the first line of Spark's message. */
  private static IOException explain(SparkException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UrlOnceException ours) {
        return ours;
      }
    }
    return new UrlOnceException(
        "Spark: " + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""), failure);
  }

  private static final class ByShard extends org.apache.spark.Partitioner {
    private static final long serialVersionUID = 1;

    private final int shards;

    ByShard(int shards) {
      this.shards = shards;
    }

    @Override
    public int numPartitions() {
      return shards;
    }

    @Override
    public int getPartition(Object sortBytes) {
      return SplitJob.shardOf((byte[]) sortBytes);
    }
  }
}
