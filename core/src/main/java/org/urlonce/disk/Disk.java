package org.urlonce.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.urlonce.bytes.Words;

/**
 * The system calls that move data. Tests override them to fail; all else goes by {@link DiskFile}.
 */
public class Disk {
  /**
   * Below this, a plain read is cheaper than a mapping. Above it a mapping wins by far: 6 ns for a
   * 76-byte line against 40.
   */
  private static final int WORTH_MAPPING = 24 << 10;

  private final int worthMapping;

  private final LongAdder bytesRead = new LongAdder();

  public Disk() {
    this(WORTH_MAPPING);
  }

  /** A disk that maps reads from this size on, so that tests can map small files. */
  protected Disk(int worthMapping) {
    this.worthMapping = worthMapping;
  }

  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    return FileChannel.open(path, options, mode);
  }

  /**
   * Reads some of the bytes that fit the buffer, all of which should exist. Returns -1 if none do.
   */
  public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
    int count = into.remaining();
    if (count < worthMapping || !Mapping.copy(file, position, into, this::copyMapped)) {
      count = file.read(into, position);
    }
    bytesRead.add(Math.max(0, count));
    return count;
  }

  /**
   * Copies a window of a file that has just been mapped. If the file is cut meanwhile, a bulk copy
   * crashes Java 17 on Arm. A loop gets an error instead, and is as quick.
   */
  protected void copyMapped(ByteBuffer window, ByteBuffer into) throws IOException {
    byte[] array = into.array();
    int from = into.arrayOffset() + into.position();
    int length = window.order(ByteOrder.LITTLE_ENDIAN).limit();
    for (int word = 0; word < length / Long.BYTES; word++) {
      Words.setLong(array, from + word * Long.BYTES, window.getLong(word * Long.BYTES));
    }
    for (int at = length & -Long.BYTES; at < length; at++) {
      array[from + at] = window.get(at);
    }
    into.position(into.position() + length);
  }

  /**
   * Brings some bytes of a file into the system's cache. Sending them to nowhere copies nothing.
   */
  public void preload(FileChannel file, long position, int count) throws IOException {
    Path device = Path.of("/dev/null");
    if (!Files.isRegularFile(device)) {
      try (FileChannel nowhere = FileChannel.open(device, StandardOpenOption.WRITE)) {
        file.transferTo(position, count, nowhere);
      }
    }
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
