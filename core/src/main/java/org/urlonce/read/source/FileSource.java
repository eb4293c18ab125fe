package org.urlonce.read.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Checksum;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;
import org.urlonce.disk.RandomFile;

/** A regular file, as long as it was when the run began. What is appended later is left out. */
public final class FileSource extends Source {
  private static final int SAMPLE = 2048;

  private final Disk disk;
  private final Path path;
  private final long size;
  private final long modified;

  /** A hash of the first and the last few bytes, taken when the file is first opened. */
  private @Nullable Integer ends;

  FileSource(Disk disk, Path path, BasicFileAttributes attributes, long marks) {
    super(marks);
    this.disk = disk;
    this.path = path;
    this.size = attributes.size();
    this.modified = attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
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
    if (!untouched) {
      try (RandomFile file = openRandom()) {
        if (now.size() <= size || !Objects.equals(hashOfEnds(file), ends)) {
          throw changed();
        }
      }
    }
  }

  @Override
  public @Nullable FileSource seekable() {
    return encoding().verbatim() && !isExtracted() ? this : null;
  }

  @Override
  public RandomFile openRandom() throws IOException {
    DiskFile file = openFile();
    return new RandomFile() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public void read(long position, byte[] into, int from, int count) throws IOException {
        if (file.read(position, into, from, count) < count) {
          throw changed();
        }
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public InputStream open() throws IOException {
    RandomFile file = openRandom();
    try {
      ends = ends == null ? hashOfEnds(file) : ends;
      return file.stream(0, size);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  public DiskFile openFile() throws IOException {
    return DiskFile.open(disk, path, path, StandardOpenOption.READ);
  }

  private int hashOfEnds(RandomFile file) throws IOException {
    byte[] sample = new byte[(int) Math.min(size, 2 * SAMPLE)];
    int first = size == sample.length ? sample.length : SAMPLE;
    file.read(0, sample, 0, first);
    file.read(Math.max(0, size - SAMPLE), sample, first, sample.length - first);
    return Checksum.of(sample, 0, sample.length);
  }
}
