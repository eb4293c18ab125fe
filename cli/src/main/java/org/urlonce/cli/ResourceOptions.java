package org.urlonce.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.JobBuilder;
import org.urlonce.Size;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what a run may use. */
public final class ResourceOptions {
  @Mixin MemoryOption memory = new MemoryOption();

  @Option(
      names = {"-T", "--temp-dir"},
      paramLabel = "DIR",
      description = "For temporary files. Default: $TMPDIR, else /var/tmp.")
  @Nullable Path tempDirectory;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The most threads to use. Default: all cores.")
  @Nullable Integer threads;

  /** See {@link MemoryOption#size}. */
  public Size memory() {
    return memory.size();
  }

  /** The same options, for another run of the command. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>(List.of("--memory=" + (memory().bytes() >> 10) + "K"));
    if (tempDirectory != null) {
      arguments.add("--temp-dir=" + tempDirectory);
    }
    if (threads != null) {
      arguments.add("--threads=" + threads);
    }
    return arguments;
  }

  /** Sets what a job in this process may use. */
  public JobBuilder applyTo(JobBuilder job) {
    if (tempDirectory != null) {
      job.tempDirectory(tempDirectory);
    }
    if (threads != null) {
      job.threads(threads);
    }
    return job.processMemory(memory());
  }
}
