package org.urlonce.spark;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.urlonce.Size;
import org.urlonce.SplitTask;
import org.urlonce.SplitWorker;

/**
 * One try at a task. It writes into a folder of its own, and the driver takes the files of one try
 * that has ended.
 */
final class Attempt implements SplitWorker {
  /** Each cluster manager names the executor's scratch folders in a variable of its own. */
  private static final List<String> FOLDER_VARIABLES =
      List.of("LOCAL_DIRS", "SPARK_EXECUTOR_DIRS", "SPARK_LOCAL_DIRS");

  private final Dispatch dispatch;
  private final TaskContext context = TaskContext.get();
  private final String folder = "attempt-" + context.taskAttemptId();
  private final List<String> files = new CopyOnWriteArrayList<>();
  final SplitTask task;

  /** Starts a task, which is closed when Spark ends it. */
  Attempt(Dispatch dispatch) throws IOException {
    this.dispatch = dispatch;
    SplitTask started = dispatch.job().start(this);
    TaskCompletionListener cleanUp = ended -> IOUtils.closeQuietly(started);
    context.addTaskCompletionListener(cleanUp);
    this.task = started;
  }

  /** The files that it has written, each as its folder, a slash and its name. */
  Iterator<String> files() {
    return files.stream().sorted().iterator();
  }

  @Override
  public Size memory() {
    int tasks =
        dispatch.tasksAtOnce() > 0
            ? dispatch.tasksAtOnce()
            : Runtime.getRuntime().availableProcessors();
    return new Size(Runtime.getRuntime().maxMemory() / tasks);
  }

  @Override
  public String memoryAdvice() {
    return "raise spark.executor.memory, or for a local master spark.driver.memory";
  }

  @Override
  public java.nio.file.Path tempDirectory() {
    String named =
        FOLDER_VARIABLES.stream()
            .map(System::getenv)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(dispatch.localFolders());
    List<String> folders =
        Pattern.compile("[," + File.pathSeparator + "]")
            .splitAsStream(named)
            .filter(each -> new File(each).isDirectory())
            .toList();
    return java.nio.file.Path.of(
        folders.isEmpty()
            ? System.getProperty("java.io.tmpdir")
            : folders.get(context.partitionId() % folders.size()));
  }

  @Override
  public boolean isCancelled() {
    return context.isInterrupted();
  }

  @Override
  public void report(byte[] report) {
    dispatch.reports().add(report);
  }

  @Override
  public OutputStream create(String name) throws IOException {
    files.add(folder + "/" + name);
    Path file = HadoopFiles.child(new Path(dispatch.staging()), folder + "/" + name);
    return dispatch.files().of(file).create(file, false);
  }
}
