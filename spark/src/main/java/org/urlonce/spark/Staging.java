package org.urlonce.spark;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.urlonce.UrlOnceException;

/**
 * A hidden directory in which this run's tasks write, and the steps that publish their files as the
 * output.
 */
abstract class Staging implements Closeable {
  /** The file systems that are known to rename a directory in one step. */
  private static final Set<String> ATOMIC = Set.of("file", "hdfs", "viewfs", "webhdfs", "swebhdfs");

  /**
   * A marker file. A run that takes over the output removes the marker first, so that an earlier
   * run which is still alive can tell that it must not publish.
   */
  private static final String INTACT = ".urlonce-intact";

  final String name;
  final FileSystem files;
  final Path output;
  final Path hidden;
  private final String prefix;

  /**
   * The staging directory will lie in {@code folder}, with a name that starts with {@code prefix}.
   */
  Staging(String name, FileSystem files, Path output, Path folder, String prefix) {
    this.name = name;
    this.files = files;
    this.output = output;
    this.prefix = prefix;
    this.hidden = HadoopFiles.child(folder, prefix + UUID.randomUUID());
  }

  /** Checks an output, and removes what killed drivers left for it. */
  static Staging open(HadoopFiles store, String name) throws IOException {
    FileSystem files = store.of(HadoopFiles.path(name));
    Path output = files.makeQualified(HadoopFiles.path(name));
    Staging staging =
        ATOMIC.contains(output.toUri().getScheme()) && !output.isRoot()
            ? new RenamedStaging(name, files, output)
            : new CopiedStaging(name, store, output);
    List<Path> others =
        staging.list(staging.hidden.getParent()).stream()
            .filter(other -> other.getName().startsWith(staging.prefix))
            .toList();
    for (Path other : others) {
      files.delete(new Path(other, INTACT), false);
    }
    if (files.exists(output)
        && !(files.getFileStatus(output).isDirectory() && staging.clearOutput(others))) {
      throw new UrlOnceException(name + ": already exists and is not an empty directory");
    }
    files.create(new Path(staging.hidden, INTACT)).close();
    for (Path other : others) {
      staging.remove(other);
    }
    return staging;
  }

  /**
   * Says whether the output is empty, after removing what these other runs had begun to put there.
   */
  abstract boolean clearOutput(List<Path> others) throws IOException;

  /** Removes the directory of another run, which may still be alive. */
  abstract void remove(Path other) throws IOException;

  /** Moves the files that tasks have written into the output, under their final {@code names}. */
  abstract void publish(JavaSparkContext spark, List<String> written, List<String> names)
      throws IOException;

  final URI uri() {
    return hidden.toUri();
  }

  /** Whether a path is the output or lies in it. */
  final boolean holds(Path qualified) {
    return (qualified + "/").startsWith(output.isRoot() ? output.toString() : output + "/");
  }

  @Override
  public void close() throws IOException {
    files.delete(hidden, true);
  }

  final boolean isIntact() throws IOException {
    return files.exists(new Path(hidden, INTACT));
  }

  /** Fails if another run has taken over. */
  final void checkIntact() throws IOException {
    if (!isIntact()) {
      throw new UrlOnceException(name + ": another run has begun to write it");
    }
  }

  /** What is in a folder, if there is one. */
  final List<Path> list(Path folder) throws IOException {
    return files.exists(folder)
        ? Arrays.stream(files.listStatus(folder)).map(FileStatus::getPath).toList()
        : List.of();
  }

  /** Moves a file, and makes the folder for it. */
  static void move(FileSystem files, Path from, Path to) throws IOException {
    if (!files.exists(to.getParent())) {
      files.mkdirs(to.getParent());
    }
    if (!files.rename(from, to)) {
      throw new UrlOnceException("cannot rename " + from + " to " + to);
    }
  }
}
