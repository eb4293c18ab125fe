package org.urlonce.publish;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/**
 * A hidden file or directory beside an output, in which that output is made.
 *
 * <p>Its maker holds a lock on it, or on a file in it. The system frees the lock of a process that
 * is killed, so a staged path that can be locked is one that the next run may remove or take over.
 */
final class StagedPath implements Closeable {
  private static final String LOCK = "lock";

  /**
   * The most characters of the output's name that go into the staged name. This keeps the staged
   * name short enough, whatever the characters.
   */
  private static final int LONGEST_STEM = 48;

  /**
   * The staged paths of this process. A process must not probe its own locks: closing the probe
   * would release them.
   */
  private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

  private final Disk disk;
  private final Path output;
  private final Path shown;
  private final Path path;

  /** A second name for the file that is replaced, until all outputs of the run are in place. */
  private final Path backup;

  private final FileState before;
  private final String prefix;
  private @Nullable DiskFile locked;
  private boolean replaces;
  private boolean published;
  private boolean kept;
  private boolean hasLock;

  /**
   * Picks a name for a new staged path, and removes those that killed runs left.
   *
   * @param output the real, absolute path of the output
   * @param shown what messages call it
   * @param takesOver whether to reuse a staged directory that an earlier run left
   */
  StagedPath(Disk disk, Path output, Path shown, boolean takesOver) throws IOException {
    this.before = FileState.of(output);
    this.disk = disk;
    this.output = output;
    this.shown = shown;
    String name = String.valueOf(output.getFileName());
    int[] stem = name.codePoints().limit(LONGEST_STEM).toArray();
    String rest = name.substring(name.offsetByCodePoints(0, stem.length));
    prefix =
        "."
            + new String(stem, 0, stem.length)
            + (rest.isEmpty() ? "" : Integer.toHexString(rest.hashCode()))
            + ".urlonce-";
    backup = newName(prefix);
    Path left = takesOver ? takeOver() : null;
    path = left != null ? left : newName(prefix);
    removeStale();
  }

  Path path() {
    return path;
  }

  /** Creates the staged path as a file, which only its owner can access if {@code secret}. */
  DiskFile createFile(boolean secret) throws IOException {
    return lock(path, secret);
  }

  /**
   * Creates the staged path as a directory, unless one was taken over. Returns the subdirectory in
   * which the output is made.
   */
  Path createDirectory() throws IOException {
    if (locked == null) {
      Files.createDirectory(path);
      lock(path.resolve(LOCK), false);
    }
    return Files.createDirectories(path.resolve("output"));
  }

  /** Keeps the staged path after this run ends. */
  void keep() {
    kept = true;
  }

  /** Makes the output's name durable, and those of the folders above, which may be new. */
  void syncParents() throws IOException {
    for (Path above = output.getParent();
        above != null && Files.isWritable(above);
        above = above.getParent()) {
      DiskFile.syncDirectory(disk, above, shown);
    }
  }

  /** Removes what is at the output's name now. */
  void removeOutput(boolean durable) throws IOException {
    if (Files.deleteIfExists(output) && durable) {
      syncParents();
    }
  }

  /**
   * Fails if the output is not empty, or another run is making it. This is for an output whose URLs
   * a store will count as seen, so that it could not be made again. If two runs both create their
   * staged files before they call this, at least one sees the other.
   */
  void checkNothingIsLost() throws IOException {
    if (before.size() > 0) {
      throw new UrlOnceException(
          shown
              + ": is not empty, and the store may count its URLs as seen, so replacing it could lose them for good; name a new file");
    }
    checkIsAlone();
  }

  /** Fails if another run is making the same output, as far as this file system's locks tell. */
  void checkIsAlone() throws IOException {
    for (Path other : others()) {
      if (OWN.contains(other) || (hasLock && !isAbandoned(other))) {
        throw new UrlOnceException(
            shown + ": another run is writing it; give each run an output of its own");
      }
    }
  }

  /** Gives what was made the owner and permissions of what it replaces, if that exists. */
  void inherit(Path made) throws IOException {
    if (Files.exists(output)) {
      Permissions.copy(output, made);
    }
  }

  /** Moves what was made to the output's name, unless that would lose what others wrote there. */
  void publish(Path made, boolean durable) throws IOException {
    before.checkStill(output, shown);
    replaces = Files.exists(output);
    if (Files.isRegularFile(output)) {
      keepBackup();
    }
    try {
      disk.rename(made, output);
      published = true;
    } catch (IOException e) {
      throw UrlOnceException.about(shown, e);
    }
    // A write just before the rename has gone to the old file, which can still be put back.
    before.checkStill(backup, shown);
    if (durable) {
      syncParents();
    }
  }

  /** Puts back what {@link #publish} replaced, if it can. */
  void withdraw(Path made) throws IOException {
    if (published && Files.exists(backup)) {
      disk.rename(backup, output);
    } else if (published && (!replaces || Files.isDirectory(output))) {
      disk.rename(output, made);
      if (replaces) {
        Files.createDirectory(output);
      }
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(
        locked,
        () -> {
          if (!kept) {
            remove(path);
          }
        },
        () -> remove(backup),
        () -> OWN.removeAll(Set.of(path, backup)));
  }

  private Path newName(String prefix) {
    Path name =
        output.resolveSibling(
            prefix + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    OWN.add(name);
    return name;
  }

  /** Locks and returns a staged directory that no run holds, or returns null if there is none. */
  private @Nullable Path takeOver() throws IOException {
    for (Path left : others()) {
      Path lock = left.resolve(LOCK);
      if (isUsersOwn(left)
          && Files.isRegularFile(lock, LinkOption.NOFOLLOW_LINKS)
          && OWN.add(left)) {
        DiskFile file = DiskFile.open(disk, lock, shown, StandardOpenOption.WRITE);
        if (file.tryLock()) {
          locked = file;
          hasLock = true;
          return left;
        }
        file.close();
        OWN.remove(left);
      }
    }
    return null;
  }

  /**
   * Whether this user owns a directory. In a folder that other users can write to, they could have
   * made a staged directory with any files in it.
   */
  private boolean isUsersOwn(Path directory) throws IOException {
    Files.createFile(backup);
    try {
      return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(directory).equals(Files.getOwner(backup));
    } finally {
      Files.delete(backup);
    }
  }

  private void keepBackup() {
    try {
      Files.createLink(backup, output);
    } catch (IOException noHardLinksHere) {
      // The rename is atomic all the same. It only cannot be taken back.
    }
  }

  private DiskFile lock(Path file, boolean secret) throws IOException {
    locked =
        DiskFile.open(
            disk,
            file,
            e -> UrlOnceException.about(shown, e),
            secret,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE);
    // Where there are no locks, no other run can take one either, and so none removes this path.
    hasLock = locked.tryLock();
    return locked;
  }

  private void removeStale() {
    try {
      for (Path staged : others()) {
        if (!OWN.contains(staged) && isAbandoned(staged)) {
          remove(staged);
        }
      }
    } catch (IOException notOursToRemove) {
      // Another user's leftovers must not stop this run.
    }
  }

  /** The staged paths that other runs have for the same output. */
  private List<Path> others() throws IOException {
    Pattern names = Pattern.compile(Pattern.quote(prefix) + "[0-9a-f]{16}");
    try (Stream<Path> entries = Files.list(requireNonNull(output.getParent()))) {
      return entries
          .filter(
              entry ->
                  names.matcher(String.valueOf(entry.getFileName())).matches()
                      && !entry.equals(path))
          .toList();
    }
  }

  private boolean isAbandoned(Path staged) throws IOException {
    Path lock =
        Files.isDirectory(staged, LinkOption.NOFOLLOW_LINKS) ? staged.resolve(LOCK) : staged;
    if (!Files.isRegularFile(lock, LinkOption.NOFOLLOW_LINKS)) {
      return Files.isDirectory(staged, LinkOption.NOFOLLOW_LINKS)
          && PathUtils.isEmptyDirectory(staged);
    }
    try (DiskFile probe = DiskFile.open(disk, lock, lock, StandardOpenOption.WRITE)) {
      return probe.tryLock();
    }
  }

  private static void remove(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      PathUtils.deleteDirectory(path);
    } else if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(path);
    }
  }
}
