package org.urlonce;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.urlonce.split.RecordTasks;
import org.urlonce.split.Report;
import org.urlonce.split.Serialization;
import org.urlonce.split.SplitPlan;
import org.urlonce.split.SplitPlanner;
import org.urlonce.split.Task;

/**
 * A job as tasks that a cluster runs, with the same result as on one machine. The cluster moves
 * blocks of bytes between the steps of {@link SplitTask}, and publishes the files that the tasks
 * write.
 */
public final class SplitJob {
  private final SplitPlan plan;

  private SplitJob(SplitPlan plan) {
    this.plan = plan;
  }

  /**
   * Finds and checks a job's files, and cuts them into splits. Of the job's output only its kind
   * counts, since the caller says where files go.
   *
   * @param splitSize about how much of a file one task reads, where a file can be cut
   * @param parallelism how many tasks can run at once
   */
  public static SplitJob plan(Job job, FileStore files, Size splitSize, int parallelism)
      throws IOException {
    return new SplitJob(
        new SplitPlanner(job.settings(), files).plan(splitSize.bytes(), parallelism));
  }

  /**
   * Makes the job again from {@link #toBytes}, which must come from the same release and be
   * trusted.
   */
  public static SplitJob fromBytes(byte[] bytes) throws IOException {
    return new SplitJob(Serialization.read(bytes, SplitPlan.class));
  }

  /** All that a task needs to know. An {@link Order#by} function must be serializable. */
  public byte[] toBytes() throws IOException {
    return Serialization.write(plan);
  }

  /** How many splits there are, including the splits of lists. */
  public int splits() {
    return plan.splits().size();
  }

  /** How many splits belong to inputs. These come first, before the splits of lists. */
  public int inputSplits() {
    return plan.inputs().size();
  }

  /** How many partitions the keys go to, which is also a good number of ranges to sort in. */
  public int partitions() {
    return plan.partitions();
  }

  /** Whether records must be sorted before they are written, by their unsigned bytes. */
  public boolean sorts() {
    return plan.job().writing().sorted() || shards() > 0;
  }

  /** Whether the records are sorted in descending order. */
  public boolean sortsDownward() {
    return plan.job().writing().reverse();
  }

  /**
   * How many shards there are, each of which is sorted by itself. With 0, all records are sorted
   * together.
   */
  public int shards() {
    return plan.shards();
  }

  /** The shard of a record that sorts by these bytes. */
  public static int shardOf(byte[] sortBytes) {
    return RecordTasks.shardOf(sortBytes);
  }

  /** The name of the file that reports the removed records, if the job has one. */
  public Optional<String> removed() {
    return Optional.ofNullable(plan.job().writing().removed()).map(Path::toString);
  }

  /** Whether this file is an input or a list. */
  public boolean reads(URI location) {
    return plan.splits().stream()
        .anyMatch(split -> split.file().entry().location().equals(location));
  }

  /** Starts a task. Any number may run at once. */
  public SplitTask start(SplitWorker worker) {
    return new Task(plan, worker);
  }

  /**
   * The final names of the output files, given the names under which the tasks wrote them, in the
   * order of the tasks.
   */
  public List<String> finalNames(List<String> names) throws IOException {
    return plan.finalNames(names);
  }

  /**
   * Makes the checks that need all tasks' reports, and adds up the reports' totals. A task may have
   * reported more than once.
   */
  public Totals sum(List<byte[]> reports, double seconds) throws IOException {
    return Report.sum(reports, plan, seconds);
  }
}
