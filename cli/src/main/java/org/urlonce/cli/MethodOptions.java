package org.urlonce.cli;

import org.jspecify.annotations.Nullable;
import org.urlonce.JobBuilder;
import org.urlonce.Method;
import picocli.CommandLine.Option;

/** The options that say how the work is done. */
final class MethodOptions {
  @Option(
      names = "--method",
      paramLabel = "NAME",
      description = "auto (default), sieve, partition, sort, or bitmap, which loses URLs.")
  Method method = Method.AUTO;

  @Option(
      names = "--fan-in",
      paramLabel = "N",
      description = "How many sorted runs are merged at once.")
  @Nullable Integer fanIn;

  @Option(
      names = "--bitmap-bits",
      paramLabel = "N",
      description = "The bits of the bitmap's hash. Default: 32.")
  @Nullable Integer bitmapBits;

  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      description = "Run on this Spark master, with --output-dir.")
  @Nullable String spark;

  void applyTo(JobBuilder job) {
    job.method(method);
    if (fanIn != null) {
      job.fanIn(fanIn);
    }
    if (bitmapBits != null) {
      job.bitmapBits(bitmapBits);
    }
  }
}
