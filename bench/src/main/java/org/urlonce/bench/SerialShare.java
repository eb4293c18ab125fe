package org.urlonce.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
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
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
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
  private static final String JVM_FLAGS =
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

  /** The script that measures the job on an input. */
  static String script(String input) {
    return "rm -rf out; java -XX:+UseSerialGC -Xms1200m "
        + JVM_FLAGS
        + " -cp \"$CLASSES\" "
        + SerialShare.class.getName()
        + " "
        + input
        + " out";
  }

  /** The job on a folder of shards. */
  public static JobBuilder shardsJob(String folder, String output) {
    return Job.builder()
        .input(Input.file(Path.of(folder)))
        .key("url")
        .keep(Keep.max("crawled"))
        .output(Output.directory(Path.of(output)))
        .tempDirectory(Path.of("."));
  }

  /** Takes the input, which is a list or a folder of shards, and the output. Prints a table. */
  public static void main(String[] args) throws Exception {
    boolean hasShards = Files.isDirectory(Path.of(args[0]));
    JobBuilder builder =
        hasShards
            ? shardsJob(args[0], args[1])
            : Job.builder()
                .input(Input.file(Path.of(args[0])))
                .output(Output.file(Path.of(args[1])))
                .tempDirectory(Path.of("."));
    Job job = builder.threads(1).build();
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
          looks.merge(classify(thread, hasShards), 1, Integer::sum);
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

  /** A shard has a reader and a turnstile of its own, which no other shard waits for. */
  private static Work classify(ThreadInfo thread, boolean hasShards) {
    Set<String> methods =
        Arrays.stream(thread.getStackTrace())
            .map(StackTraceElement::getMethodName)
            .collect(Collectors.toSet());
    if (!thread.getThreadName().contains("worker")) {
      return Work.MAIN;
    } else if (!hasShards && methods.contains("inTurn")) {
      return methods.contains("write0") ? Work.WRITE_CALL : Work.TURN;
    } else if (!hasShards && methods.contains("claim")) {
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
