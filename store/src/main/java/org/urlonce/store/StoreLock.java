package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;

/** The right to write to a store. The system takes it back from a process that dies. */
final class StoreLock implements Closeable {
  static final String FILE = "urlonce-store.lock";

  /** File locks belong to a whole process, so its own threads queue here first. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path file;
  private final boolean madeDirectory;
  private final Listener listener;
  private final String notice;
  private @Nullable FileChannel channel;
  private boolean told;

  private StoreLock(Path directory, Listener listener) throws IOException {
    this.madeDirectory = !Files.exists(directory);
    this.file =
        (madeDirectory ? Files.createDirectories(directory) : directory).toRealPath().resolve(FILE);
    this.listener = listener;
    this.notice = directory + ": waiting for another run that is writing to this store";
  }

  static StoreLock acquire(Path directory, Listener listener) throws IOException {
    try {
      while (true) {
        StoreLock lock = new StoreLock(directory, listener);
        if (lock.take()) {
          return lock;
        }
      }
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? Waiting.cancelled()
          : UrlOnceException.about(directory, e);
    }
  }

  /** Leaves a directory that never became a store as it was found. */
  void removeTraces() throws IOException {
    Files.delete(file);
    if (madeDirectory) {
      // It stays if the next writer has begun in it already.
      boolean unused = requireNonNull(file.getParent()).toFile().delete();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      IOUtils.close(channel);
    } finally {
      synchronized (HELD) {
        HELD.remove(file);
        HELD.notifyAll();
      }
    }
  }

  /** Returns false if the last holder removed the file, whose lock then means nothing. */
  private boolean take() throws IOException {
    queueInProcess();
    boolean taken = false;
    try {
      if (!Files.exists(file)) {
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
      }
      // The same file before the open and after the lock must be the one that is open.
      Object opened = identity();
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      if (channel.tryLock() == null) {
        tell();
        channel.lock();
      }
      taken = Objects.equals(opened, identity());
      return taken;
    } catch (NoSuchFileException removed) {
      return false;
    } finally {
      if (!taken) {
        close();
      }
    }
  }

  private void queueInProcess() throws InterruptedIOException {
    synchronized (HELD) {
      try {
        while (!HELD.add(file)) {
          tell();
          HELD.wait();
        }
      } catch (InterruptedException e) {
        throw Waiting.cancelled();
      }
    }
  }

  private @Nullable Object identity() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private void tell() {
    if (!told) {
      told = true;
      listener.notice(notice);
    }
  }
}
