package org.urlonce.disk;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/** An open file that does no partial reads or writes, and whose errors name the file. */
public final class DiskFile extends OutputStream {
  /**
   * Writes are cut to this size, since the JDK keeps for each thread a native buffer as large as
   * its largest write.
   */
  private static final int LARGEST_WRITE = 256 << 10;

  private static final int LARGEST_READ = 1280 << 10;

  private final Disk disk;
  private final FileChannel channel;
  private final UnaryOperator<IOException> explain;
  private final boolean owned;
  private @Nullable Pipe pipe;

  private DiskFile(
      Disk disk, FileChannel channel, UnaryOperator<IOException> explain, boolean owned) {
    this.disk = disk;
    this.channel = channel;
    this.explain = explain;
    this.owned = owned;
  }

  /** Opens a file, which error messages call {@code name}. */
  public static DiskFile open(Disk disk, Path path, Object name, OpenOption... options)
      throws IOException {
    return open(disk, path, e -> UrlOnceException.about(name, e), false, options);
  }

  /** Opens a file. If {@code secret}, a new file can be read and written only by its owner. */
  public static DiskFile open(
      Disk disk,
      Path path,
      UnaryOperator<IOException> explain,
      boolean secret,
      OpenOption... options)
      throws IOException {
    FileAttribute<?>[] mode = {};
    if (secret && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Set<PosixFilePermission> own = PosixFilePermissions.fromString("rw-------");
      mode = new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(own)};
    }
    try {
      return new DiskFile(disk, disk.open(path, Set.of(options), mode), explain, true);
    } catch (IOException e) {
      throw explain.apply(e);
    }
  }

  /** Borrows a channel that is open already, such as standard output. */
  public static DiskFile of(Disk disk, FileChannel channel, Object name) {
    return new DiskFile(disk, channel, e -> UrlOnceException.about(name, e), false);
  }

  /** The same file, for a borrower whose {@link #close} leaves it open. */
  public DiskFile lend() {
    return new DiskFile(disk, channel, explain, false);
  }

  /** Makes the names in a directory durable, on systems where a directory can be opened. */
  public static void syncDirectory(Disk disk, Path directory, Object name) throws IOException {
    if (Files.isReadable(directory) && File.separatorChar == '/') {
      try (DiskFile entries = open(disk, directory, name, StandardOpenOption.READ)) {
        entries.sync();
      }
    }
  }

  /**
   * Writes a small file under the temporary name {@code passing}, syncs it, and renames it to
   * {@code file}.
   */
  public static void writeWhole(Disk disk, Path passing, Path file, byte[] content, Object name)
      throws IOException {
    try (DiskFile out =
        open(
            disk,
            passing,
            name,
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.WRITE)) {
      out.write(content);
      out.sync();
    }
    disk.rename(passing, file);
  }

  /** Reads {@code count} bytes, and returns fewer only if the file ends first. */
  public int read(long position, byte[] into, int from, int count) throws IOException {
    try {
      int done = 0;
      while (done < count) {
        int step = Math.min(count - done, LARGEST_READ);
        int read = disk.read(channel, position + done, ByteBuffer.wrap(into, from + done, step));
        if (read < 0) {
          break;
        }
        done += read;
      }
      return done;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Brings some bytes into the system's cache. */
  public void preload(long position, int count) throws IOException {
    disk.preload(channel, position, count);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte});
  }

  @Override
  public void write(byte[] bytes, int from, int count) throws IOException {
    for (int at = from; at < from + count; at += LARGEST_WRITE) {
      write(ByteBuffer.wrap(bytes, at, Math.min(from + count - at, LARGEST_WRITE)));
    }
  }

  /** Writes all that remains of a buffer. */
  public void write(ByteBuffer bytes) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        disk.write(channel, bytes);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void sync() throws IOException {
    try {
      disk.sync(channel);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /**
   * If this is a pipe, waits until its reader has taken all that was written, and fails if the
   * reader closes the pipe first.
   */
  public void awaitTaken(Runnable whenSlow) throws IOException {
    try {
      pipe = pipe != null || !hasReader() ? pipe : Pipe.of(channel);
      if (pipe != null) {
        pipe.awaitTaken(whenSlow);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Whether a pipe, a socket or a terminal is at the other end. */
  public boolean hasReader() {
    try {
      return channel.position() < 0;
    } catch (IOException cannotSeek) {
      return true;
    }
  }

  /** Whether this is a file with content. Pipes and devices are not, and cannot be synced. */
  public boolean holdsData() {
    try {
      return channel.size() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Locks the file until it is closed. Returns false if another process holds it, or if its file
   * system has no locks.
   */
  public boolean tryLock() {
    try {
      return channel.tryLock() != null;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (owned) {
        channel.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private IOException failure(IOException cause) {
    // An interrupt closes a channel, also for the other threads that use it.
    return cause instanceof ClosedChannelException
        ? new InterruptedIOException("cancelled")
        : explain.apply(cause);
  }
}
