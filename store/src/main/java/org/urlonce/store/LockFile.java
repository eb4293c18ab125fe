package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file whose bytes are locked. Locks belong to a whole process, and closing any descriptor of the
 * file frees them all. So all users in this process share one descriptor, and none reads or writes
 * through its channel, which an interrupt would close. Only one thread at a time may call it.
 */
final class LockFile implements Closeable {
  private static final int LONGEST_TEXT = 1 << 10;
  private static final Map<Path, LockFile> OPEN = new HashMap<>();

  private final Path path;
  private final @Nullable Object identity;
  private final RandomAccessFile file;
  private int users;

  private LockFile(Path path, boolean shares) throws IOException {

    FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
    // This opens and closes the file too, so it must come before any lock.
    if (shares) {
      new Folder(requireNonNull(path.getParent())).share(path);
    }
    this.path = path;
    this.identity = identityOf(path);
    this.file = new RandomAccessFile(path.toFile(), "rw");
  }

  /**
   * Opens the file at a real path, and makes it if need be.
   *
   * @param shares whether to let all who may write its folder use it
   */
  static LockFile open(Path path, boolean shares) throws IOException {
    LockFile file = OPEN.containsKey(path) ? OPEN.get(path) : new LockFile(path, shares);
    OPEN.put(path, file);
    file.users++;
    return file;
  }

  Path path() {
    return path;
  }

  /** Whether the path still leads to this file. The last writer may have removed it. */
  boolean isAtItsPath() throws IOException {
    return Objects.equals(identity, identityOf(path));
  }

  /** Null if this process or another has locked one of the bytes. */
  @Nullable FileLock tryLock(long first, int count) throws IOException {
    return tryLock(first, count, false);
  }

  boolean isLocked(long position) throws IOException {
    try (FileLock probe = tryLock(position, 1, true)) {
      return probe == null;
    }
  }

  String text() throws IOException {
    byte[] text = new byte[LONGEST_TEXT];
    file.seek(0);
    return new String(text, 0, Math.max(0, file.read(text)), UTF_8);
  }

  void setText(String text) throws IOException {
    file.setLength(0);
    file.write(text.getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    if (--users == 0) {
      OPEN.remove(path);
      file.close();
    }
  }

  private @Nullable FileLock tryLock(long first, int count, boolean shared) throws IOException {
    try {
      return file.getChannel().tryLock(first, count, shared);
    } catch (OverlappingFileLockException lockedByThisProcess) {
      return null;
    }
  }

  private static @Nullable Object identityOf(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }
}
