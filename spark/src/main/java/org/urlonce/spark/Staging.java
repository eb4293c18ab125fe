package org.urlonce.spark;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.urlonce.UrlOnceException;

/**
 * A hidden directory beside the output, in which the tasks write. Their files are gathered in one
 * folder, which is then renamed.
 */
final class Staging implements Closeable {
  /** A file that another run removes first, so that a run that is still alive knows of its loss. */
  private static final String INTACT = ".urlonce-intact";

  private final String name;
  private final FileSystem files;
  private final Path output;
  private final Path hidden;

  Staging(HadoopFiles store, String name) throws IOException {
    this.name = name;
    this.files = store.of(HadoopFiles.path(name));
    this.output = files.makeQualified(HadoopFiles.path(name));
    if (files.exists(output)
        && (!files.getFileStatus(output).isDirectory() || files.listStatus(output).length > 0)) {
      throw new UrlOnceException(name + ": already exists and is not an empty directory");
    }
    String prefix = "." + output.getName() + ".urlonce-";
    removeOthers(prefix);
    this.hidden = HadoopFiles.child(output.getParent(), prefix + UUID.randomUUID());
    files.create(new Path(hidden, INTACT)).close();
  }

  URI uri() {
    return hidden.toUri();
  }

  /** Whether a path is the output or lies in it. */
  boolean holds(Path qualified) {
    return (qualified + "/").startsWith(output + "/");
  }

  /** Shows some files that tasks have written, under other names. */
  void publish(List<String> written, List<String> names) throws IOException {
    Path whole = new Path(hidden, "output");
    files.mkdirs(whole);
    for (int i = 0; i < written.size(); i++) {
      Path file = HadoopFiles.child(whole, names.get(i));
      files.mkdirs(file.getParent());
      rename(HadoopFiles.child(hidden, written.get(i)), file);
    }
    if (!files.delete(new Path(hidden, INTACT), false)) {
      throw new UrlOnceException(name + ": another run has begun to write it");
    }
    // Hadoop would move a directory into one that exists. This fails if it is no longer empty.
    files.delete(output, false);
    rename(whole, output);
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
