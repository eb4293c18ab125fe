package org.urlonce.publish;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.urlonce.disk.DiskFile;

/** A file that is written beside its place, and then renamed into it. */
final class FileTarget implements Target {
  private final StagedPath sibling;
  private final Path output;
  private final DiskFile file;
  private final boolean durable;

  FileTarget(StagedPath sibling, Path output, boolean durable) throws IOException {
    this.sibling = sibling;
    this.output = output;
    this.durable = durable;
    this.file = sibling.createFile(/* secret= */ Files.exists(output));
    sibling.inherit(sibling.path());
  }

  @Override
  public OutputStream create(String name) {
    return file.lend();
  }

  /**
   * Without the sync, a power cut after the rename could leave neither the old file nor the new.
   */
  @Override
  public void prepare() throws IOException {
    if (durable || Files.exists(output)) {
      file.sync();
    }
  }

  @Override
  public void commit() throws IOException {
    sibling.publish(sibling.path(), durable);
    // Only now, since this frees the lock. A network file system may tell of a failed write here.
    file.close();
  }

  @Override
  public void revert() throws IOException {
    sibling.withdraw(sibling.path());
  }

  @Override
  public void close() throws IOException {
    sibling.close();
  }
}
