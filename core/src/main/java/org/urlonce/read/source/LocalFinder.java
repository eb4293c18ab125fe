package org.urlonce.read.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Workers;

/** Turns a job's inputs into sources, and checks that they can be read. */
public final class LocalFinder implements Finder {
  private final Disk disk;

  public LocalFinder(Disk disk) {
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
      Walk walk = new Walk(filter);
      walk.add(file.path(), file.path().toString(), true);
      // On Unix, paths compare by their bytes.
      for (Path path : walk.files(Comparator.naturalOrder())) {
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
   * Links are followed. A link that leads nowhere counts as a file, which then cannot be opened.
   */
  private static final class Walk extends DirectoryWalk<Path> {
    Walk(DirectoryFilter filter) {
      super(filter);
    }

    @Override
    protected String ownName(Path entry) {
      return String.valueOf(entry.getFileName());
    }

    @Override
    protected @Nullable Object folderKey(Path entry) throws IOException {
      try {
        return Files.readAttributes(entry, BasicFileAttributes.class).isDirectory()
            ? entry.toRealPath()
            : null;
      } catch (NoSuchFileException leadsNowhere) {
        return null;
      } catch (IOException e) {
        // It may be a folder, so no pattern for files may pass over it.
        throw UrlOnceException.about(entry, e);
      }
    }

    @Override
    protected List<Path> children(Path folder) throws IOException {
      try (Stream<Path> children = Files.list(folder)) {
        return children.toList();
      } catch (IOException e) {
        throw UrlOnceException.about(folder, e);
      } catch (UncheckedIOException e) {
        throw UrlOnceException.about(folder, requireNonNull(e.getCause()));
      }
    }
  }
}
