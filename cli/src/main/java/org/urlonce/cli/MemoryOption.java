package org.urlonce.cli;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;
import org.urlonce.Size;
import org.urlonce.settings.Resources;
import picocli.CommandLine.Option;

/** The option that limits the memory. */
final class MemoryOption {
  private static final Size USUAL = Size.gibibytes(1);
  private static final Size LEAST = Resources.LEAST_PROCESS_MEMORY;

  @Option(
      names = {"-m", "-S", "--memory"},
      paramLabel = "SIZE",
      description = "Peak memory of the whole process, from 128M (256M with a store). Default: 1G.")
  @Nullable Size memory;

  /**
   * The memory limit. A size that was given is capped at the JVM's largest heap. The default is 1G,
   * or half of the machine's memory if that is less.
   */
  Size size() {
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
}
