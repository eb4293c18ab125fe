package org.urlonce;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/**
 * Runs jobs.
 *
 * <pre>{@code
 * Totals totals =
 *     UrlOnce.run(Job.builder().input(Input.file(urls)).output(Output.file(unique)).build());
 * }</pre>
 */
public final class UrlOnce {
  private UrlOnce() {}

  /**
   * Runs a job to its end. A run that fails leaves its output files as they were.
   *
   * @throws UrlOnceException with one line for the user, if an input or output is at fault
   * @throws InterruptedIOException if the calling thread is interrupted, which cancels the run
   * @throws UsageException if the settings turn out not to suit the inputs
   */
  public static Totals run(Job job) throws IOException {
    return Engine.run(job.settings(), new Disk(), KeyHash::random);
  }

  /**
   * Says what each URL rule would do to a job's inputs, in one read, and writes that as JSON to the
   * job's output. The job may have inputs, one key, filters and resources, and nothing else.
   */
  public static Survey survey(Job job) throws IOException {
    return Engine.survey(job.settings());
  }

  /**
   * Writes a line for each record of a job: its URL, a tab, and the time when the job's store first
   * saw the URL, or a dash if it never did. The job must have a store's dry run as its history. A
   * pipe is answered line by line.
   */
  public static void lookUp(Job job) throws IOException {
    Engine.lookUp(job.settings());
  }

  /**
   * Removes the file that a job's totals would replace, as {@link #run} does first. It is for a
   * caller whose own steps may fail before that, such as opening a store.
   */
  public static void clearStats(Job job) throws IOException {
    Engine.clearStats(job.settings(), new Disk());
  }
}
