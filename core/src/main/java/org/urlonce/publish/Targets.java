package org.urlonce.publish;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.disk.Disk;
import org.urlonce.work.Closer;
import org.urlonce.work.Workers;

/** All outputs of a run: checked before the work, and published together after it. */
public final class Targets implements Closeable {
  private static final int MOST_LINKS = 40;

  private final Disk disk;
  private final boolean durable;
  private final Listener listener;
  private final List<Path> claimed = new ArrayList<>();
  private final Deque<Target> targets = new ArrayDeque<>();
  private final Closer closer = new Closer();

  /** Outputs that, if {@code durable}, survive a power cut once they are committed. */
  public Targets(Disk disk, boolean durable, Listener listener) {
    this.listener = listener;
    this.disk = disk;
    this.durable = durable;
  }

  /** Checks an output and gets it ready. The first to be opened is the last to be committed. */
  public Target open(Output output) throws IOException {
    Target target = openAlone(output);
    targets.push(target);
    return target;
  }

  /** Like {@link #open}, for a directory that keeps its finished files for a later run. */
  public ResumableTarget openResumable(Path path) throws IOException {
    try {
      Path real = placeDirectory(path, /* resumes= */ true);
      ResumableTarget target =
          closer.add(
              new ResumableTarget(disk, claim(real, path, /* takesOver= */ true), real, path));
      targets.push(target);
      return target;
    } catch (IOException e) {
      throw UrlOnceException.about(path, e);
    }
  }

  /** Like {@link #open}, for an output that the caller prepares and commits. */
  public Target openAlone(Output output) throws IOException {
    Target target;
    if (output instanceof Output.StreamOutput stream) {
      target = StreamTarget.of(disk, stream, durable, listener);
    } else {
      Path path = output.place().orElseThrow();
      try {
        target = output instanceof Output.FileOutput ? openFile(path) : openDirectory(path);
      } catch (IOException e) {
        throw UrlOnceException.about(path, e);
      }
    }
    return closer.add(target);
  }

  /** Leaves an output out of the commit, so that the file at its path stays as it is. */
  public void skip(Target target) {
    targets.remove(target);
  }

  /** Does all that can fail, short of publishing the outputs. */
  public void prepare() throws IOException {
    for (Target target : targets) {
      target.prepare();
    }
  }

  /** Publishes all outputs or none. */
  public void commit() throws IOException {
    Workers.checkInterrupt();
    try {
      for (Target target : targets) {
        target.commit();
      }
    } catch (IOException e) {
      for (Target target : targets) {
        IOUtils.closeQuietly(target::revert, e::addSuppressed);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private Target openFile(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new IOException("is a directory; --output-dir writes to one");
    }
    Path real = resolve(path);
    if (isDescriptor(real)
        && (real.equals(resolve(Path.of("/dev/fd/1")))
            || real.equals(resolve(Path.of("/dev/fd/2"))))) {
      // Use the inherited descriptor. If the file were opened again, it would not share its write
      // position with the shell.
      OutputStream standard =
          new FileOutputStream(real.endsWith("1") ? FileDescriptor.out : FileDescriptor.err);
      return StreamTarget.of(
          disk, new Output.StreamOutput(path.toString(), standard), durable, listener);
    } else if (isDescriptor(real) || (Files.exists(real) && !Files.isRegularFile(real))) {
      return StreamTarget.inPlace(disk, path, durable, listener);
    } else if (Files.exists(real) && !Files.isWritable(real)) {
      throw new AccessDeniedException(path.toString());
    }
    return new FileTarget(claim(real, path, /* takesOver= */ false), real, durable);
  }

  private Target openDirectory(Path path) throws IOException {
    Path real = placeDirectory(path, /* resumes= */ false);
    return new DirectoryTarget(disk, claim(real, path, /* takesOver= */ false), path, durable);
  }

  /** Checks that a directory can go there, and returns its real path. */
  private Path placeDirectory(Path path, boolean resumes) throws IOException {
    makeFolder(path.toAbsolutePath().getParent());
    Path real = resolve(path);
    if (Files.exists(real) && !(resumes && ResumableTarget.isResult(real))) {
      if (!Files.isDirectory(real) || !PathUtils.isEmptyDirectory(real)) {
        throw new IOException("already exists and is not an empty directory");
      }
      Path parent = requireNonNull(real.getParent());
      if (Files.isSameFile(real, Path.of(""))
          || !Files.getFileStore(real).equals(Files.getFileStore(parent))) {
        throw new IOException(
            "the current directory or a mount point cannot be replaced whole; name a new folder in it");
      }
    }
    return real;
  }

  /** Makes a folder and those above it. Each that is still empty at the end is removed again. */
  private void makeFolder(@Nullable Path folder) throws IOException {
    if (folder != null && !Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      makeFolder(folder.getParent());
      Files.createDirectories(folder);
      closer.add(
          () -> {
            boolean unused = folder.toFile().delete();
          });
    }
  }

  private StagedPath claim(Path real, Path shown, boolean takesOver) throws IOException {
    if (claimed.stream().anyMatch(other -> real.startsWith(other) || other.startsWith(real))) {
      throw new UsageException(shown + ": two outputs cannot go to the same place");
    }
    claimed.add(real);
    return closer.add(new StagedPath(disk, real, shown, takesOver));
  }

  /** Follows links, also to a file that does not exist yet, but not those of open descriptors. */
  private static Path resolve(Path path) throws IOException {
    Path real = path.toAbsolutePath();
    for (int links = 0; links < MOST_LINKS; links++) {
      if (Files.isDirectory(real)) {
        return real.toRealPath();
      }
      real =
          requireNonNull(real.getParent()).toRealPath().resolve(requireNonNull(real.getFileName()));
      if (isDescriptor(real) || !Files.isSymbolicLink(real)) {
        return real;
      }
      real = real.resolveSibling(Files.readSymbolicLink(real));
    }
    throw new FileSystemLoopException(path.toString());
  }

  private static boolean isDescriptor(Path real) {
    return real.startsWith("/proc") || real.startsWith("/dev/fd");
  }
}
