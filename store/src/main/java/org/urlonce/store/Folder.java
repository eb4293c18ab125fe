package org.urlonce.store;

import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.urlonce.UrlOnceException;

/** A store's directory: what is in it, and where. */
record Folder(Path path) {
  static final String KEYS = "keys";

  /** The database of a store that is being made. It is renamed once the settings are on disk. */
  static final String NEW_KEYS = "keys.new";

  /** The writer's work in progress. */
  static final String STAGING = "staging";

  private static final String GUESTS = "guest-";

  /**
   * The work in progress of a run that hands its changes to the writer. Each user has their own,
   * since others may not be allowed to remove what a killed run has left.
   */
  static final String GUEST = GUESTS + System.getProperty("user.name", "").replaceAll("\\W", "");

  private static final Set<String> UNFINISHED =
      Set.of(StoreLock.FILE, NEW_KEYS, STAGING, Inbox.CHANGES, Inbox.ANSWER, Settings.NEW_FILE);

  /**
   * A directory with only these counts as empty: what the root of a file system has, and temporary
   * files, whose names last for a moment.
   */
  private static final Pattern IGNORED = Pattern.compile("lost\\+found|urlonce-\\p{XDigit}{8,16}");

  /** Whether a store has been made here. Fails if there is something else. */
  boolean hasStore() throws IOException {
    Set<String> names = names();
    if (names.contains(Settings.FILE)) {
      return true;
    } else if (names.isEmpty()
        || (names.contains(StoreLock.FILE) && names.stream().allMatch(Folder::isUnfinished))) {
      return false;
    } else if (!names.contains(StoreLock.FILE)) {
      throw new IOException("this folder is not a urlonce store, and not empty");
    }
    // A listing is no snapshot, and another process may have just finished making the store.
    if (Files.exists(path.resolve(Settings.FILE))) {
      return true;
    }
    throw Storage.damaged(path, Settings.FILE + " is missing");
  }

  /** The directory if it exists, or else the nearest one above it that does. */
  Path nearest() {
    Path nearest = path.toAbsolutePath();
    while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS)) {
      nearest = requireNonNull(nearest.getParent());
    }
    return nearest;
  }

  /** Temporary files may be as large as the store, so they go on its disk if they can. */
  Path forTemporaryFiles() {
    return Files.isWritable(nearest()) ? nearest() : Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** The name that the database has at the moment. */
  String database() {
    return Files.exists(path.resolve(NEW_KEYS)) ? NEW_KEYS : KEYS;
  }

  /**
   * The names of the database's files, with the lengths of all but table files. This shows any
   * change, since each one makes a file or adds to the log or the manifest.
   */
  List<String> databaseFiles() {
    File folder = path.resolve(database()).toFile();
    return Arrays.stream(requireNonNullElse(folder.listFiles(), new File[0]))
        .map(
            file ->
                file.getName().endsWith(".sst")
                    ? file.getName()
                    : file.getName() + " " + file.length())
        .sorted()
        .toList();
  }

  /** The size of all files. One that a writer removes meanwhile counts as nothing. */
  long bytes() {
    return bytes(path.toFile());
  }

  /** Removes a folder of the store with all that is in it, if it is there. */
  void remove(String name) throws IOException {
    try {
      FileUtils.deleteDirectory(path.resolve(name).toFile());
    } catch (IOException e) {
      throw UrlOnceException.about(path, e);
    }
  }

  /** Removes what guests have left, as far as this user may. */
  void removeGuests() throws IOException {
    names().stream()
        .filter(name -> name.startsWith(GUESTS))
        .forEach(name -> FileUtils.deleteQuietly(path.resolve(name).toFile()));
  }

  /** Whether the database's files belong to the user who runs this guest. */
  boolean belongsToGuest() throws IOException {
    return !Files.exists(path.resolve(database()))
        || Files.getOwner(path.resolve(database())).equals(Files.getOwner(path.resolve(GUEST)));
  }

  /**
   * Lets all who may write the folder use a file, whatever the umask is. A server and its guest may
   * be different users, as when root runs a command on the store of a service.
   */
  void share(Path file) throws IOException {
    PosixFileAttributeView view =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    if (view == null
        || (int) Files.getAttribute(file, "unix:nlink", LinkOption.NOFOLLOW_LINKS) > 1) {
      return;
    }
    PosixFileAttributes wanted = Files.readAttributes(path, PosixFileAttributes.class);
    Set<PosixFilePermission> rights = view.readAttributes().permissions();
    try {
      if (wanted.permissions().contains(OTHERS_WRITE)
          && rights.addAll(Set.of(OTHERS_READ, OTHERS_WRITE))) {
        view.setPermissions(rights);
      }
      view.setGroup(wanted.group());
      if (wanted.permissions().contains(GROUP_WRITE)
          && rights.addAll(Set.of(GROUP_READ, GROUP_WRITE))) {
        view.setPermissions(rights);
      }
      view.setOwner(wanted.owner());
    } catch (FileSystemException notAllowed) {
      // Only a group's members can give a file to it, and only root can give it to another user.
    }
  }

  private static boolean isUnfinished(String name) {
    return UNFINISHED.contains(name) || name.startsWith(GUESTS);
  }

  private static long bytes(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Folder::bytes).sum();
  }

  private Set<String> names() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> !IGNORED.matcher(name).matches())
          .collect(Collectors.toSet());
    } catch (NoSuchFileException missing) {
      return Set.of();
    } catch (NotDirectoryException e) {
      throw new IOException("this is a file, not a urlonce store", e);
    }
  }
}
