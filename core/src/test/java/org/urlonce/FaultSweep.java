package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/**
 * Runs a job many times, and makes one file operation fail in each run. For each kind of fault it
 * tries all of the first and last calls, and fewer toward the middle, where a job repeats itself.
 * With {@code -Durlonce.faults=9999} it tries every call.
 */
public final class FaultSweep {
  private static final int DENSITY =
      Integer.getInteger("urlonce.faults", Boolean.getBoolean("thorough") ? 5 : 1);

  private FaultSweep() {}

  /**
   * Checks that each fault ends in the right result, or in a clear error that changes nothing.
   *
   * @param root the folder of all files, which an error must name
   * @param folder where the outputs go
   * @param prepare resets the output folder to its state before a run, and makes the job
   * @return the totals of a run with no fault
   */
  public static Totals run(Path root, Path folder, IOSupplier<Job> prepare) throws IOException {
    Totals totals = Engine.run(prepare.get().settings(), new Disk(), KeyHash::random);
    Map<Path, String> right = snapshot(folder);
    int failures = 0;
    for (FaultyDisk.Fault fault : FaultyDisk.Fault.values()) {
      FaultyDisk counter = new FaultyDisk(fault, Integer.MAX_VALUE);
      Engine.run(prepare.get().settings(), counter, KeyHash::random);
      int calls = Integer.MAX_VALUE - counter.callsLeft();
      for (int call = 1; call <= calls; call += 1 + Math.min(call, calls - call) / DENSITY) {
        FaultyDisk disk = new FaultyDisk(fault, call);
        failures += succeeds(prepare.get(), disk, root, folder, right, fault + " " + call) ? 0 : 1;
      }
    }
    assertThat(failures).isGreaterThan(5);
    return totals;
  }

  private static boolean succeeds(
      Job job, FaultyDisk disk, Path root, Path folder, Map<Path, String> right, String what)
      throws IOException {
    Map<Path, String> before = snapshot(folder);
    Throwable failure = catchThrowable(() -> Engine.run(job.settings(), disk, KeyHash::random));
    Map<Path, String> after = snapshot(folder);
    if (failure == null) {
      assertThat(after).as(what).isEqualTo(right);
    } else {
      assertThat(failure)
          .as(what)
          .isInstanceOf(UrlOnceException.class)
          .hasMessageContaining(root.toString())
          .hasMessageNotContaining("\n");
      if (job.settings().selection().history() instanceof MemoryHistory history) {
        assertThat(history.committed).as(what).isEmpty();
      }
      assertThat(after).as(what).isEqualTo(before);
    }
    assertThat(disk.opened).as(what).noneMatch(FileChannel::isOpen);
    Thread[] threads = new Thread[Thread.activeCount() + 16];
    assertThat(Arrays.copyOf(threads, Thread.enumerate(threads)))
        .as(what)
        .noneMatch(thread -> thread.getName().startsWith("urlonce"));
    return failure == null;
  }

  private static Map<Path, String> snapshot(Path folder) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        contents.put(path, Files.isDirectory(path) ? "folder" : Files.readString(path, ISO_8859_1));
      }
    }
    return contents;
  }
}
