package org.urlonce;

import org.urlonce.settings.JobSettings;

/**
 * The settings of one run, checked once. Make one with {@link #builder}, and give it to {@link
 * UrlOnce}.
 */
public final class Job {
  private final JobSettings settings;

  Job(JobSettings settings) {
    this.settings = settings;
  }

  /** Starts from the defaults: first occurrences in input order, in 1 GiB, on all cores. */
  public static JobBuilder builder() {
    return new JobBuilder();
  }

  JobSettings settings() {
    return settings;
  }
}
