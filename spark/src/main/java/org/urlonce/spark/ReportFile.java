package org.urlonce.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.urlonce.UrlOnceException;

/**
 * The file of {@code --stats} or {@code --removed}. It is created under a hidden name before the
 * job runs.
 */
final class ReportFile implements Closeable {
  private final FileSystem files;
  private final Path path;
  private final Path hidden;
  private final String name;
  private final OutputStream out;

  ReportFile(FileSystem files, Path path, String name) throws IOException {
    this.files = files;
    this.path = path;
    this.name = name;
    this.hidden = HadoopFiles.child(path.getParent(), "." + path.getName() + ".urlonce");
    try {
      this.out = files.create(hidden);
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
  }

  /** Removes an older file at the report's final path. */
  void clear() throws IOException {
    if (files.exists(path) && files.getFileStatus(path).isFile()) {
      files.delete(path, false);
    }
  }

  /** Writes the whole content, still under the hidden name. */
  void write(IOConsumer<OutputStream> content) throws IOException {
    content.accept(out);
    out.close();
  }

  /**
   * Gives the file its final name. On HDFS a rename does not replace a file, so the old one may
   * have to be deleted first.
   */
  void publish() throws IOException {
    if (!files.rename(hidden, path) && !(files.delete(path, false) && files.rename(hidden, path))) {
      throw new UrlOnceException(name + ": cannot be replaced");
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(out, () -> files.delete(hidden, false));
  }
}
