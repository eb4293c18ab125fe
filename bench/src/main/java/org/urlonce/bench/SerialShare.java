package org.urlonce.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.cli.Terminal;

/**
 * Measures how much of a job's work only one thread at a time can do. It runs the job on one
 * worker, where nothing waits, and looks at the running threads every few milliseconds.
 *
 * <p>A look counts as serial if the thread is no worker, holds any lock, or is in a turnstile's
 * turn.
 */
public final class SerialShare {
  /**
   * A thread can be looked at only at its next safepoint. A chunk's checksum and its copy to a
   * buffer have none when they are inlined, so their time would count for the turn that follows
   * each.
   */
  static final String JVM_FLAGS =
      "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,org.urlonce.bytes.Checksum::of"
          + " -XX:CompileCommand=dontinline,java.nio.ByteBuffer::put";

  private static final int INTERVAL_MILLISECONDS = 2;

  /** What a thread was doing. */
  private enum Work {
    SIDE_BY_SIDE("Side by side"),
    WRITE_CALL("The system call that writes the output"),
    TURN("The rest of the turnstiles' turns"),
    CLAIM("Claiming a chunk"),
    LOCK("Under other locks"),
    MAIN("Before, between and after the steps");

    private final String label;

    Work(String label) {
      this.label = label;
    }
  }

  private SerialShare() {}

  /** Takes the input and the output, and prints a table. */
  public static void main(String[] args) throws Exception {
    Job job =
        Job.builder()
            .input(Input.file(Path.of(args[0])))
            .output(Output.file(Path.of(args[1])))
            .tempDirectory(Path.of("."))
            .threads(1)
            .build();
    FutureTask<Totals> run = new FutureTask<>(() -> UrlOnce.run(job));
    new Thread(run, "urlonce-main").start();
    Map<Work, Integer> looks = new EnumMap<>(Work.class);
    for (ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        !run.isDone();
        Thread.sleep(INTERVAL_MILLISECONDS)) {
      for (ThreadInfo thread :
          threads.dumpAllThreads(/* lockedMonitors= */ true, /* lockedSynchronizers= */ false)) {
        if (thread.getThreadName().startsWith("urlonce")
            && thread.getThreadState() == Thread.State.RUNNABLE) {
          looks.merge(classify(thread), 1, Integer::sum);
        }
      }
    }
    run.get();
    int all = looks.values().stream().mapToInt(Integer::intValue).sum();
    StringBuilder table = new StringBuilder("| Work, of " + all + " looks | Share |\n|---|--:|\n");
    looks.forEach(
        (work, count) ->
            table.append(
                String.format(Locale.ROOT, "| %s | %.1f%% |\n", work.label, 100.0 * count / all)));
    Terminal.print(table.toString());
  }

  private static Work classify(ThreadInfo thread) {
    Set<String> methods =
        Arrays.stream(thread.getStackTrace())
            .map(StackTraceElement::getMethodName)
            .collect(Collectors.toSet());
    if (!thread.getThreadName().contains("worker")) {
      return Work.MAIN;
    } else if (methods.contains("inTurn")) {
      return methods.contains("write0") ? Work.WRITE_CALL : Work.TURN;
    } else if (methods.contains("claim")) {
      return Work.CLAIM;
    }
    // The JDK's own monitors guard one thread's own file here, and the pool grows under a lock that
    // is no monitor.
    boolean locked =
        Arrays.stream(thread.getLockedMonitors())
            .anyMatch(monitor -> monitor.getClassName().startsWith("org.urlonce"));
    return locked || methods.contains("growPool") ? Work.LOCK : Work.SIDE_BY_SIDE;
  }
}
