package org.urlonce.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.TaskContext;
import org.apache.spark.mapred.SparkHadoopMapRedUtil;
import org.urlonce.publish.Folder;

/** The files of one try at a task. Hadoop's committer lets only one try's files into the output. */
final class Attempt implements Folder, Closeable {
  private final TaskAttemptContext context;
  private final PathOutputCommitter committer;
  private final int index;

  private boolean committed;

  Attempt(Configuration hadoop, URI staging, int index) throws IOException {
    this.index = index;
    // Unlike the number of the try, this is new even when a whole stage is run again.
    this.context = context(hadoop, index, (int) TaskContext.get().taskAttemptId());
    this.committer = PathOutputCommitterFactory.createCommitter(new Path(staging), context);
    committer.setupTask(context);
  }

  static TaskAttemptContext context(Configuration hadoop, int task, int attempt) {
    return new TaskAttemptContextImpl(
        hadoop, new TaskAttemptID("urlonce", 0, TaskType.MAP, task, attempt));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    Path file = new Path(committer.getWorkPath(), new Path(null, null, "./" + name));
    return file.getFileSystem(context.getConfiguration()).create(file, false);
  }

  void commit() {
    SparkHadoopMapRedUtil.commitTask(committer, context, 0, index);
    committed = true;
  }

  @Override
  public void close() throws IOException {
    if (!committed) {
      committer.abortTask(context);
    }
  }
}
