package org.urlonce.read;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.urlonce.Input;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Workers;

/** Turns a job's inputs into sources, and checks that they can be read. */
public final class SourceFinder implements Finder {
  private final Disk disk;

  public SourceFinder(Disk disk) {
    this.disk = disk;
  }

  @Override
  public List<Source> find(Input input, DirectoryFilter filter, long marks) throws IOException {
    List<Source> sources = new ArrayList<>();
    if (input instanceof Input.StreamInput pipe) {
      // Unlike a file's stream, its channel can be interrupted.
      InputStream stream =
          pipe.stream() instanceof FileInputStream file
              ? Channels.newInputStream(file.getChannel())
              : pipe.stream();
      sources.add(
          new PipeSource(disk, pipe.name(), () -> CloseShieldInputStream.wrap(stream), marks));
    } else if (input instanceof Input.NamedInput named) {
      return find(Input.file(Path.of(named.name())), filter, marks);
    } else if (input instanceof Input.FileInput file) {
      for (Path path :
          Files.isDirectory(file.path()) ? filesUnder(file.path(), filter) : List.of(file.path())) {
        Workers.checkInterrupt();
        try {
          sources.add(source(path, marks));
        } catch (IOException e) {
          throw UrlOnceException.about(path, e);
        }
      }
    }
    return sources;
  }

  @Override
  public boolean isFile(String name) {
    return Files.isRegularFile(Path.of(name));
  }

  @Override
  public List<String> namesIn(String folder) {
    return List.of(requireNonNullElse(new File(folder).list(), new String[0]));
  }

  private Source source(Path path, long marks) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (attributes.isRegularFile() && (attributes.size() > 0 || isEmpty(path))) {
      return new FileSource(disk, path, attributes, marks);
    }
    if (!Files.isReadable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    IOSupplier<InputStream> opener =
        () -> Channels.newInputStream(disk.open(path, Set.of(StandardOpenOption.READ)));
    return new PipeSource(disk, path.toString(), opener, marks);
  }

  /**
   * Whether a file of size 0 is really empty. The files of some file systems, such as /proc, have
   * content but no size.
   */
  private boolean isEmpty(Path path) throws IOException {
    try (DiskFile file = DiskFile.open(disk, path, path, StandardOpenOption.READ)) {
      return file.read(0, new byte[1], 0, 1) == 0;
    }
  }

  /**
   * The files below a directory, in byte order of their paths, which is how paths compare on Unix.
   */
  private static List<Path> filesUnder(Path directory, DirectoryFilter filter) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        directory,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.equals(directory) || filter.enters(String.valueOf(folder.getFileName()))
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (filter.takes(directory.toString(), String.valueOf(file.getFileName()))) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            if (file.equals(directory) || filter.enters(String.valueOf(file.getFileName()))) {
              throw UrlOnceException.about(file, cause);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    Collections.sort(files);
    return files;
  }
}
