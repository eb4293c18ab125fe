package org.urlonce.cli;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.JobBuilder;
import org.urlonce.Size;
import org.urlonce.settings.Resources;
import picocli.CommandLine.Option;

/** The options that say what a run may use. */
public final class ResourceOptions {
  private static final Size USUAL = Size.gibibytes(1);
  private static final Size LEAST = Resources.LEAST_PROCESS_MEMORY;

  @Option(
      names = {"-m", "-S", "--memory"},
      paramLabel = "SIZE",
      description = "Peak memory of the whole process, from 128M (256M with --seen). Default: 1G.")
  @Nullable Size memory;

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

  /** What was asked for, as far as the machine has it; else 1G or half of the machine's. */
  public Size memory() {
    long heap = Runtime.getRuntime().maxMemory();
    if (memory != null) {
      return memory.bytes() <= Math.max(heap, LEAST.bytes())
          ? memory
          : Size.mebibytes(Math.max(heap, LEAST.bytes()) >> 20);
    } else if (heap >= 2 * USUAL.bytes()) {
      // The usual case needs no management beans, which are slow to load.
      return USUAL;
    }
    long half =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2;
    return Size.mebibytes(Math.max(LEAST.bytes(), Math.min(half, USUAL.bytes())) >> 20);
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
