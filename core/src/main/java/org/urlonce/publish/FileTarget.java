package org.urlonce.publish;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.urlonce.disk.DiskFile;

/**
 * A file that is written under a hidden name beside the output, and then renamed to the output's
 * name.
 */
final class FileTarget implements Target {
  private final StagedPath staged;
  private final Path output;
  private final DiskFile file;
  private final boolean durable;

  FileTarget(StagedPath staged, Path output, boolean durable) throws IOException {
    this.staged = staged;
    this.output = output;
    this.durable = durable;
    this.file = staged.createFile(/* secret= */ Files.exists(output));
    staged.inherit(staged.path());
  }

  @Override
  public void checkNothingIsLost() throws IOException {
    staged.checkNothingIsLost();
  }

  @Override
  public String signature() throws IOException {
    return FileState.of(staged.path()).signature();
  }

  @Override
  public boolean holds(String signature) throws IOException {
    return FileState.of(output).signature().equals(signature);
  }

  @Override
  public void clear() throws IOException {
    staged.removeOutput(durable);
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
    staged.publish(staged.path(), durable);
    // Close only after the rename, since closing frees the lock. A network file system may report a
    // failed write here.
    file.close();
  }

  @Override
  public void revert() throws IOException {
    staged.withdraw(staged.path());
  }

  @Override
  public void close() throws IOException {
    staged.close();
  }
}
