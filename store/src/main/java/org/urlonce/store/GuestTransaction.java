package org.urlonce.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/**
 * The transaction of a server's guest. Its changes go to a file, which the commit hands to the
 * server. The guest sees the store as it was a moment ago, so the server looks each key up again.
 */
final class GuestTransaction implements Transaction {
  private final Storage storage;
  private final Age age;
  private final Path path;
  private final DiskFile file;
  private long growth;

  /** {@code newAge} is null if the store's age stays. */
  GuestTransaction(Storage storage, @Nullable Age newAge) throws IOException {
    this.storage = storage;
    this.age = storage.age();
    Path store = storage.directory();
    try {
      path =
          Files.createDirectories(store.resolve(Folder.GUEST))
              .resolve("change-" + System.nanoTime());
    } catch (IOException e) {
      throw UrlOnceException.about(store, e);
    }
    file =
        DiskFile.open(
            new Disk(), path, store, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    write(ChangeFile.header(newAge));
  }

  static UsageException noResume(Path store) {
    return new UsageException(
        store
            + ": --resume does not work while a server has the store; use --batch alone, or stop the server");
  }

  @Override
  public Range openRange() {
    ChangeFile.Part part = new ChangeFile.Part();
    return new Range() {
      @Override
      public void add(Change change, @Nullable Stamp old) throws IOException {
        if (change.kind() != Change.Kind.REMOVE && Objects.equals(change.applyTo(old, age), old)) {
          return;
        } else if (change.key().length() > ChangeFile.LONGEST_KEY) {
          throw new UrlOnceException(
              storage.directory()
                  + ": a key is longer than "
                  + new Size(ChangeFile.LONGEST_KEY)
                  + ", the most that its server takes; stop the server for this change");
        }
        part.add(change);
        if (part.isFull()) {
          write(part.take());
        }
      }

      @Override
      public void close() throws IOException {
        write(part.take());
      }
    };
  }

  @Override
  public long growth() {
    return growth;
  }

  @Override
  public void mark(byte[] name) {
    throw noResume(storage.directory());
  }

  @Override
  public boolean isOvertaken() {
    return false;
  }

  @Override
  public void prepare() {}

  @Override
  public void commit() throws IOException {
    file.close();
    growth = storage.handOver(path);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(file, () -> Files.deleteIfExists(path));
  }

  private synchronized void write(byte[] bytes) throws IOException {
    file.write(bytes);
  }
}
