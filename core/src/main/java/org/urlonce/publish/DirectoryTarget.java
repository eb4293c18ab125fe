package org.urlonce.publish;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/**
 * A directory that is filled under a hidden name beside the output, and then renamed to the
 * output's name.
 */
final class DirectoryTarget implements Target {
  private final Disk disk;
  private final StagedPath staged;
  private final Path shown;
  private final Path made;
  private final boolean durable;

  DirectoryTarget(Disk disk, StagedPath staged, Path shown, boolean durable) throws IOException {
    this.disk = disk;
    this.staged = staged;
    this.shown = shown;
    this.durable = durable;
    this.made = staged.createDirectory();
    staged.inherit(made);
  }

  /** The hidden directory that is being filled. */
  Path made() {
    return made;
  }

  /** The path for a file, whose folder is made if need be. */
  Path placeOf(String name) throws IOException {
    Path file = made.resolve(name);
    try {
      if (!made.equals(file.getParent())) {
        Files.createDirectories(requireNonNull(file.getParent()));
      }
    } catch (IOException e) {
      throw UrlOnceException.about(shown.resolve(name), e);
    }
    return file;
  }

  @Override
  public OutputStream create(String name) throws IOException {
    return DiskFile.open(
        disk,
        placeOf(name),
        shown.resolve(name),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.WRITE);
  }

  @Override
  public void prepare() throws IOException {
    if (durable) {
      syncAll(any -> true);
    }
  }

  @Override
  public void commit() throws IOException {
    staged.publish(made, durable);
  }

  @Override
  public void revert() throws IOException {
    staged.withdraw(made);
  }

  @Override
  public void close() throws IOException {
    staged.close();
  }

  void syncAll(Predicate<Path> wanted) throws IOException {
    try (Stream<Path> paths = Files.walk(made)) {
      for (Iterator<Path> each = paths.filter(wanted).iterator(); each.hasNext(); ) {
        sync(each.next());
      }
    }
  }

  void sync(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      DiskFile.syncDirectory(disk, path, shown);
    } else {
      try (DiskFile file = DiskFile.open(disk, path, shown, StandardOpenOption.WRITE)) {
        file.sync();
      }
    }
  }
}
