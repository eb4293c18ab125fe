package org.urlonce.spark;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.urlonce.UrlOnceException;
import org.urlonce.write.PartsRouter;

/** A hidden directory beside the output, into which the tasks commit. It is renamed when whole. */
final class Staging implements Closeable {
  /** A file that another run removes first, so that a run that is still alive knows of its loss. */
  private static final String INTACT = ".urlonce-intact";

  private final String name;
  private final FileSystem files;
  private final Path output;
  private final Path hidden;
  private final TaskAttemptContext context;
  private final OutputCommitter committer;

  Staging(Configuration hadoop, String name) throws IOException {
    this.name = name;
    this.files = new Path(name).getFileSystem(hadoop);
    this.output = files.makeQualified(new Path(name));
    if (files.exists(output)
        && (!files.getFileStatus(output).isDirectory() || files.listStatus(output).length > 0)) {
      throw new UrlOnceException(name + ": already exists and is not an empty directory");
    }
    String prefix = "." + output.getName() + ".urlonce-";
    removeOthers(prefix);
    this.hidden = new Path(output.getParent(), prefix + UUID.randomUUID());
    this.context = Attempt.context(hadoop, 0, 0);
    this.committer = PathOutputCommitterFactory.createCommitter(hidden, context);
    committer.setupJob(context);
    files.create(new Path(hidden, INTACT)).close();
  }

  /**
   * What a task's parts start with, so that all parts' names are in order until they get their own.
   */
  static String partPrefix(int task) {
    return String.format(Locale.ROOT, "task-%07d-", task);
  }

  URI uri() {
    return hidden.toUri();
  }

  /** Whether a path is the output or lies in it. */
  boolean holds(Path qualified) {
    return (qualified + "/").startsWith(output + "/");
  }

  void publish(boolean parts) throws IOException {
    committer.commitJob(context);
    if (!files.delete(new Path(hidden, INTACT), false)) {
      throw new UrlOnceException(name + ": another run has begun to write it");
    }
    if (parts) {
      FileStatus[] made = files.listStatus(hidden);
      Arrays.sort(made);
      for (int number = 0; number < made.length; number++) {
        String extensions = made[number].getPath().getName().replaceFirst("[^.]*", "");
        rename(made[number].getPath(), new Path(hidden, PartsRouter.stem(number) + extensions));
      }
    }
    // Hadoop would move a directory into one that exists. This fails if it is no longer empty.
    files.delete(output, false);
    rename(hidden, output);
  }

  @Override
  public void close() throws IOException {
    files.delete(hidden, true);
  }

  /** Removes what killed drivers left. */
  private void removeOthers(String prefix) throws IOException {
    if (files.exists(output.getParent())) {
      for (FileStatus other :
          files.listStatus(output.getParent(), path -> path.getName().startsWith(prefix))) {
        if (files.delete(new Path(other.getPath(), INTACT), false)) {
          files.delete(other.getPath(), true);
        }
      }
    }
  }

  private void rename(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw new UrlOnceException(name + ": cannot rename " + from + " to " + to);
    }
  }
}
