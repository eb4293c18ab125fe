package org.urlonce.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/** A regular file, as long as it was when the run began. What is appended later is left out. */
public final class FileSource extends Source {
  private static final int SAMPLE = 1024;

  private final Disk disk;
  private final Path path;
  private final long size;
  private final long modified;
  private final int ends;

  /** Opens the file once, so that one that cannot be read is refused before any work. */
  FileSource(Disk disk, Path path, BasicFileAttributes attributes, long marks) throws IOException {
    super(marks);
    this.disk = disk;
    this.path = path;
    this.size = attributes.size();
    this.modified = attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    this.ends = Arrays.hashCode(readEnds());
  }

  public Path path() {
    return path;
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long size() {
    return size;
  }

  /**
   * A second read is checked chunk by chunk. This is for a file that is rewritten under its only
   * read: then it has a new time, and did not simply grow.
   */
  @Override
  public void checkUnchanged() throws IOException {
    BasicFileAttributes now;
    try {
      now = Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException removedAfterItWasRead) {
      return;
    }
    boolean untouched =
        now.size() == size && now.lastModifiedTime().to(TimeUnit.NANOSECONDS) == modified;
    if (!untouched && (now.size() <= size || Arrays.hashCode(readEnds()) != ends)) {
      throw changed();
    }
  }

  @Override
  @Nullable FileSource seekable() {
    return encoding().verbatim() ? this : null;
  }

  DiskFile openFile() throws IOException {
    return DiskFile.open(disk, path, path, StandardOpenOption.READ);
  }

  @Override
  protected InputStream open() throws IOException {
    DiskFile file = openFile();
    return new BulkInputStream() {
      private long position;

      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        count = (int) Math.min(count, size - position);
        if (file.read(position, into, from, count) < count) {
          throw changed();
        }
        position += count;
        return count == 0 && position == size ? -1 : count;
      }

      @Override
      public long skip(long count) {
        count = Math.min(count, size - position);
        position += count;
        return count;
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  /** The first and the last few bytes. */
  private byte[] readEnds() throws IOException {
    try (InputStream file = open()) {
      byte[] sample = new byte[(int) Math.min(size, 2 * SAMPLE)];
      int first = size == sample.length ? sample.length : SAMPLE;
      file.readNBytes(sample, 0, first);
      file.skipNBytes(size - sample.length);
      file.readNBytes(sample, first, sample.length - first);
      return sample;
    }
  }
}
