package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * The right to write to a store. The system takes it back from a process that dies.
 *
 * <p>A writer locks one byte of the lock file. A writer that keeps the store, such as a server,
 * also locks the next byte and writes its name in the file, so that others do not wait in vain.
 */
final class StoreLock implements Closeable {
  static final String FILE = "urlonce-store.lock";

  /**
   * The byte to lock. It lies far past the holder's name, because Windows does not let others read
   * locked bytes.
   */
  private static final long WRITER_BYTE = 1 << 20;

  private static final int LONGEST_NAME = 1 << 10;

  /**
   * File locks belong to a whole process, and closing any channel of the file frees them. So the
   * files that this process has locked are noted here, with their holders' names.
   */
  private static final Map<Path, String> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private final boolean madeDirectory;

  private StoreLock(Path file, FileChannel channel, boolean madeDirectory) {
    this.file = file;
    this.channel = channel;
    this.madeDirectory = madeDirectory;
  }

  /**
   * Returns null if another writer has the lock for now, and fails if one has it for good.
   *
   * @param holder the name of a writer that will not let go, or else empty
   */
  static @Nullable StoreLock tryAcquire(Path directory, String holder) throws IOException {
    synchronized (HELD) {
      try {
        boolean isNew = !Files.exists(directory);
        Path file =
            (isNew ? Files.createDirectories(directory) : directory).toRealPath().resolve(FILE);
        FileChannel channel = HELD.containsKey(file) ? null : tryLock(file, holder);
        if (channel == null) {
          checkCanBeTaken(directory);
          return null;
        }
        HELD.put(file, holder);
        return new StoreLock(file, channel, isNew);
      } catch (NoSuchFileException removedByLastWriter) {
        checkCanBeTaken(directory);
        return null;
      } catch (IOException e) {
        throw explain(directory, e);
      }
    }
  }

  /** Fails if the store is held for good, or if this user may not write to it. */
  static void checkCanBeTaken(Path directory) throws IOException {
    synchronized (HELD) {
      try {
        Path nearest = directory.toAbsolutePath();
        while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS)) {
          nearest = requireNonNull(nearest.getParent());
        }
        if (!Files.isWritable(nearest)) {
          throw new AccessDeniedException(directory.toString());
        }
        String holder = holderOf(directory);
        if (!holder.isEmpty()) {
          throw new UrlOnceException(
              directory + ": " + holder + " has this store; send the change to it, or stop it");
        }
      } catch (IOException e) {
        throw explain(directory, e);
      }
    }
  }

  /** Leaves a directory that never became a store as it was found. */
  void removeTraces() throws IOException {
    Files.delete(file);
    if (madeDirectory) {
      // The directory stays if the next writer has already put a file in it.
      boolean unused = requireNonNull(file.getParent()).toFile().delete();
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      HELD.remove(file);
      try (channel) {
        // An interrupted thread cannot write to a channel. A holder's name that is left in the file
        // does no harm.
        if (!Thread.currentThread().isInterrupted()) {
          channel.truncate(0);
        }
      }
    }
  }

  private static @Nullable FileChannel tryLock(Path file, String holder) throws IOException {
    if (!Files.exists(file)) {
      FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
    }
    // The previous writer may remove the file. If the path has the same file before the open and
    // after the lock, that file is the one that was locked.
    Object opened = identity(file);
    FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
    boolean taken = false;
    try {
      if (channel.tryLock(WRITER_BYTE, holder.isEmpty() ? 1 : 2, false) != null
          && Objects.equals(opened, identity(file))) {
        channel.truncate(0).write(UTF_8.encode(holder));
        taken = true;
      }
      return taken ? channel : null;
    } finally {
      if (!taken) {
        channel.close();
      }
    }
  }

  private static String holderOf(Path directory) throws IOException {
    try {
      Path file = directory.toRealPath().resolve(FILE);
      String own = HELD.get(file);
      if (own != null) {
        return own;
      }
      try (FileChannel channel = FileChannel.open(file)) {
        return channel.tryLock(WRITER_BYTE + 1, 1, true) != null
            ? ""
            : new String(Channels.newInputStream(channel).readNBytes(LONGEST_NAME), UTF_8);
      }
    } catch (NoSuchFileException noStoreYet) {
      return "";
    }
  }

  private static @Nullable Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private static IOException explain(Path directory, IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? Waiting.cancelled()
        : UrlOnceException.about(directory, cause);
  }
}
