package org.urlonce.spark;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.TaskContext;

/**
 * Stands in for an object store: local files under a scheme of their own, which the job does not
 * know to have atomic renames.
 */
public final class Bucket extends RawLocalFileSystem {
  static final AtomicInteger movesLeft = new AtomicInteger();
  static volatile boolean deletes = true;

  @Override
  public URI getUri() {
    return URI.create("bucket:///");
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return TaskContext.get() != null && movesLeft.getAndDecrement() > 0 && super.rename(from, to);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return deletes && super.delete(path, recursive);
  }
}
