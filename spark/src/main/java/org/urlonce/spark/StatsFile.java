package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;

/** The file of {@code --stats}. It is begun before the work, under a hidden name. */
final class StatsFile implements Closeable {
  private final FileSystem files;
  private final Path path;
  private final Path hidden;
  private final String name;
  private final OutputStream out;

  StatsFile(FileSystem files, Path path, String name) throws IOException {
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

  void write(Totals totals) throws IOException {
    out.write((totals.toJson() + "\n").getBytes(UTF_8));
    out.close();
  }

  /** On HDFS, a rename does not replace. */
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
