package org.urlonce.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * The system calls that move data. Tests override them to fail; all else goes by {@link DiskFile}.
 */
public class Disk {
  /**
   * Below this, a plain read is cheaper than a mapping. Above it a mapping wins by far: 6 ns for a
   * 76-byte line against 40.
   */
  private static final int WORTH_MAPPING = 24 << 10;

  private final LongAdder bytesRead = new LongAdder();

  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    return FileChannel.open(path, options, mode);
  }

  /**
   * Reads some of the bytes that fit the buffer, all of which should exist. Returns -1 if none do.
   */
  public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
    int count = into.remaining();
    if (count < WORTH_MAPPING || !Mapping.copy(file, position, into)) {
      count = file.read(into, position);
    }
    bytesRead.add(Math.max(0, count));
    return count;
  }

  /** Writes some of the buffer at the file's own position. */
  public void write(FileChannel file, ByteBuffer from) throws IOException {
    file.write(from);
  }

  public void sync(FileChannel file) throws IOException {
    file.force(true);
  }

  /** Renames atomically, replacing a file or an empty directory. */
  public void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  public final long bytesRead() {
    return bytesRead.sum();
  }

  /** Counts bytes that came from a pipe. */
  public final void countRead(int count) {
    bytesRead.add(count);
  }
}
