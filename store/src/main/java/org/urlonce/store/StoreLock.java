package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * The right to change a store. The system takes it back from a process that dies. It is made of
 * locks on four bytes of the lock file:
 *
 * <pre>
 * WRITER  the one process that may write the database
 * HELD    the writer keeps the store, so others need not wait. Its name is in the file.
 * SERVED  the writer takes the changes of others
 * TURN    the one run that may change the store: as the writer, or as a guest of a server
 * </pre>
 */
final class StoreLock implements Closeable {
  static final String FILE = "urlonce-store.lock";

  /** It lies far past the holder's name, because Windows does not let others read locked bytes. */
  private static final long WRITER = 1 << 20;

  private static final long HELD = WRITER + 1;
  private static final long SERVED = WRITER + 2;
  private static final long TURN = WRITER + 3;

  private final LockFile file;
  private final Holder holder;
  private final boolean madeDirectory;
  private @Nullable FileLock writer;
  private @Nullable FileLock turn;

  private StoreLock(LockFile file, Holder holder, boolean madeDirectory) {
    this.file = file;
    this.holder = holder;
    this.madeDirectory = madeDirectory;
  }

  /** Returns null if another run has the lock for now, and fails if one has it for good. */
  static @Nullable StoreLock tryAcquire(Path directory, Holder holder) throws IOException {
    synchronized (StoreLock.class) {
      StoreLock lock = null;
      try {
        boolean isNew = !Files.exists(directory);
        Path folder = (isNew ? Files.createDirectories(directory) : directory).toRealPath();
        lock =
            new StoreLock(
                LockFile.open(folder.resolve(FILE), holder.takesChanges()), holder, isNew);
        if (lock.tryTake()) {
          StoreLock taken = lock;
          lock = null;
          return taken;
        }
      } catch (NoSuchFileException removedByLastWriter) {
        // The next try makes it again.
      } catch (IOException e) {
        throw UrlOnceException.about(directory, e);
      } finally {
        IOUtils.close(lock);
      }
      checkCanBeTaken(directory, holder);
      return null;
    }
  }

  /** Fails if this user may not write to the store, or if it is held and takes no such changes. */
  static void checkCanBeTaken(Path directory, Holder wanted) throws IOException {
    try {
      if (!Files.isWritable(new Folder(directory).nearest())) {
        throw new AccessDeniedException(directory.toString());
      }
      String name = look(directory, file -> shutsOut(file, wanted) ? file.text() : "").orElse("");
      if (!name.isEmpty()) {
        throw new UrlOnceException(
            directory + ": " + name + " has this store; send the change to it, or stop it");
      }
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
  }

  static boolean isServed(Path directory) throws IOException {
    return look(directory, file -> file.isLocked(SERVED)).orElse(false);
  }

  boolean isWriter() {
    return writer != null;
  }

  /** Whether no other run is changing the store. A server may start while a guest is at work. */
  boolean hasTurn() {
    return turn != null;
  }

  /** Becomes the writer, if there is none. A guest does so if its server has stopped. */
  boolean tryWrite() throws IOException {
    synchronized (StoreLock.class) {
      writer = file.tryLock(WRITER, holder.takesChanges() ? 3 : holder.exists() ? 2 : 1);
      return writer != null;
    }
  }

  void endWriting() throws IOException {
    FileLock held = writer;
    writer = null;
    release(held);
  }

  void endTurn() throws IOException {
    FileLock held = turn;
    turn = null;
    release(held);
  }

  /** Leaves a directory that never became a store as it was found, unless a guest is in it. */
  void removeTraces() throws IOException {
    synchronized (StoreLock.class) {
      if (hasTurn() || !file.isLocked(TURN)) {
        Files.delete(file.path());
        // The directory stays if the next writer has already put a file in it.
        boolean unused = madeDirectory && requireNonNull(file.path().getParent()).toFile().delete();
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (StoreLock.class) {
      IOUtils.close(
          () -> {
            if (isWriter()) {
              file.setText("");
            }
          },
          this::endWriting,
          this::endTurn,
          file);
    }
  }

  private boolean tryTake() throws IOException {
    turn = file.tryLock(TURN, 1);
    if (!hasTurn() && !holder.takesChanges()) {
      return false;
    } else if (!tryWrite()) {
      return !holder.exists() && file.isLocked(SERVED);
    }
    file.setText(holder.name());
    return file.isAtItsPath();
  }

  /** HELD is asked twice, since a server may start or stop between two questions. */
  private static boolean shutsOut(LockFile file, Holder wanted) throws IOException {
    return file.isLocked(HELD)
        && (wanted.exists() || (!file.isLocked(SERVED) && file.isLocked(HELD)));
  }

  private static <T> Optional<T> look(Path directory, IOFunction<LockFile, T> question)
      throws IOException {
    synchronized (StoreLock.class) {
      try (LockFile file = LockFile.open(directory.resolve(FILE).toRealPath(), false)) {
        return Optional.of(question.apply(file));
      } catch (NoSuchFileException noStoreYet) {
        return Optional.empty();
      }
    }
  }

  private static void release(@Nullable FileLock lock) throws IOException {
    synchronized (StoreLock.class) {
      if (lock != null) {
        lock.release();
      }
    }
  }
}
