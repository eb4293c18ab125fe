package org.urlonce.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.Writing;
import org.urlonce.read.Source;
import org.urlonce.work.Budget;

/**
 * Runs a job's stages: keys to partitions, verdicts back to splits, and records to the output. The
 * driver holds only the list of splits and one report for each read of one.
 */
final class Driver {
  /** About so many bytes of input go to each task that compares keys. */
  private static final long PARTITION_BYTES = 128 << 20;

  /** A guess at how much an archive holds. */
  private static final int PACKING_RATIO = 4;

  private final JavaSparkContext spark;
  private final Arguments arguments;
  private final Job job;
  private final Configuration hadoop;
  private final long started = System.nanoTime();

  Driver(JavaSparkContext spark, Arguments arguments, Job job) {
    this.spark = spark;
    this.arguments = arguments;
    this.job = job;
    this.hadoop = new Configuration(spark.hadoopConfiguration());
    // The output is the same files as on one machine: no marker, and no hidden checksums.
    hadoop.setBoolean("mapreduce.fileoutputcommitter.marksuccessfuljobs", false);
    hadoop.set("fs.file.impl", RawLocalFileSystem.class.getName());
    hadoop.setBoolean("fs.file.impl.disable.cache", true);
    // Version 2 would let a task that fails while it commits leave files.
    hadoop.setInt("mapreduce.fileoutputcommitter.algorithm.version", 1);
  }

  Totals run() throws IOException {
    Listing listing = new Listing(hadoop, job);
    List<Split> splits =
        listing.splits(spark.getConf().getSizeAsBytes("spark.files.maxPartitionBytes", "128m"));
    String directory = arguments.typed("--output-dir").orElseThrow();
    try (Staging staging = new Staging(hadoop, directory);
        StatsFile stats = openStats(staging, splits)) {
      Plan plan = plan(listing, splits, staging);
      runStages(plan, splits);
      Totals totals =
          Report.sum(plan.reports().value(), splits, job, (System.nanoTime() - started) / 1e9);
      if (stats != null) {
        stats.write(totals);
      }
      staging.publish(job.writing().output() instanceof Output.PartsOutput);
      if (stats != null) {
        stats.publish();
      }
      return totals;
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
  }

  private @Nullable StatsFile openStats(Staging staging, List<Split> splits) throws IOException {
    Optional<String> typed = arguments.typed("--stats");
    if (typed.isEmpty()) {
      return null;
    }
    Path stats = new Path(typed.get()).getFileSystem(hadoop).makeQualified(new Path(typed.get()));
    if (staging.holds(stats)
        || splits.stream().anyMatch(split -> stats.equals(new Path(split.file().uri())))) {
      throw new UsageException(
          typed.get() + ": --stats cannot replace an input, or go into the output");
    }
    return new StatsFile(stats.getFileSystem(hadoop), stats, typed.get());
  }

  private Plan plan(Listing listing, List<Split> splits, Staging staging) throws IOException {
    long bytes =
        splits.stream()
            .mapToLong(
                split ->
                    (split.end() - split.start())
                        * (split.file().encoding().compression() == Compression.NONE
                            ? 1
                            : PACKING_RATIO))
            .sum();
    return new Plan(
        arguments,
        spark.broadcast(new SerializableConfiguration(hadoop)),
        spark.broadcast(splits),
        spark.broadcast(listing.keys()),
        listing.inputsArePlain(),
        listing.layout(),
        Budget.clamp(bytes / PARTITION_BYTES, spark.defaultParallelism(), Split.MOST),
        ThreadLocalRandom.current().nextLong(),
        staging.uri(),
        spark.sc().collectionAccumulator());
  }

  private void runStages(Plan plan, List<Split> splits) throws IOException {
    int inputs = (int) splits.stream().filter(split -> split.file().marks() == Source.MAIN).count();
    if (inputs == 0) {
      return;
    }
    // An address is its own hash, so partition n gets the blocks for address n.
    JavaPairRDD<Integer, byte[]> verdicts =
        spark
            .parallelize(splits, splits.size())
            .flatMapToPair(split -> KeyTasks.scatter(plan, split))
            .partitionBy(new HashPartitioner(plan.partitions()))
            .mapPartitionsToPair(blocks -> KeyTasks.judge(plan, blocks))
            .partitionBy(new HashPartitioner(inputs));
    try {
      write(plan, verdicts, job.writing());
    } catch (SparkException e) {
      throw explain(e);
    }
  }

  /** Scala does not declare that a job which fails throws. */
  private static void write(Plan plan, JavaPairRDD<Integer, byte[]> verdicts, Writing writing)
      throws SparkException {
    if (!writing.sorted()) {
      verdicts.foreachPartition(
          blocks -> WriteTasks.inInputOrder(plan, TaskContext.getPartitionId(), blocks));
      return;
    }
    verdicts
        .mapPartitionsWithIndex(
            (index, blocks) -> WriteTasks.forSorting(plan, index, blocks), false)
        .flatMapToPair(WriteTasks::pairs)
        .sortByKey(
            (Comparator<byte[]> & Serializable) Arrays::compareUnsigned,
            !writing.reverse(),
            plan.partitions())
        .foreachPartition(pairs -> WriteTasks.sorted(plan, TaskContext.getPartitionId(), pairs));
  }

  /** Finds our own one line among the wrappers, or else gives the first line of Spark's. */
  private static IOException explain(SparkException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UrlOnceException ours) {
        return ours;
      }
    }
    return new UrlOnceException(
        "Spark: " + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""), failure);
  }
}
