package org.urlonce.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;

/** A store's directory: what is in it, who may write to it, and how it comes to be. */
final class Storage implements Database, Closeable {
  private static final String KEYS = "keys";

  /** The database of a store that is being made. It gets its name once the settings are safe. */
  private static final String NEW_KEYS = "keys.new";

  private static final String STAGING = "staging";
  private static final Set<String> UNFINISHED =
      Set.of(StoreLock.FILE, NEW_KEYS, STAGING, Settings.NEW_FILE);

  /** What the root of a file system has, which is as good as empty. */
  private static final String LOST_AND_FOUND = "lost+found";

  /** A reader takes no lock, and may catch a writer between two files. */
  private static final int READER_TRIES = 100;

  private final Path directory;
  private final @Nullable UrlRules wanted;
  private final Listener listener;
  private Settings settings;
  private boolean exists;
  private boolean closed;
  private @Nullable StoreLock lock;
  private @Nullable Keys keys;
  private @Nullable Tuning tuning;
  private @Nullable Notes notes;

  /** The database's files as they were just before {@link #keys} was opened. */
  private List<String> filesRead = List.of();

  Storage(Path directory, @Nullable UrlRules wanted, Listener listener) throws IOException {
    this.directory = directory;
    this.wanted = wanted;
    this.listener = listener;
    this.settings = readSettings();
  }

  static UrlOnceException damaged(Path directory, String detail) {
    return new UrlOnceException(directory + ": the store is damaged (" + detail + ")");
  }

  Path directory() {
    return directory;
  }

  synchronized Settings settings() {
    return settings;
  }

  synchronized boolean exists() {
    return exists;
  }

  long bytes() {
    return bytes(directory.toFile());
  }

  /** Fails if another run has made the store with other rules since these were given out. */
  synchronized void checkRules(UrlRules given) {
    if (!given.equals(settings.rules())) {
      throw new UsageException(
          directory
              + ": another run has made the store meanwhile, with the key rules '"
              + settings.rules()
              + "'; run this again");
    }
  }

  /** Lets a reader see what others have committed since it last looked. */
  synchronized void refresh() throws IOException {
    if (lock == null && (!exists || !files().equals(filesRead))) {
      closeKeys();
      settings = readSettings();
    }
  }

  @Override
  public synchronized Keys retain() throws IOException {
    return keys().retain();
  }

  @Override
  public synchronized Keys retainAfter(Keys failed, UrlOnceException failure) throws IOException {
    refresh();
    if (failed.equals(keys)) {
      throw failure;
    }
    return retain();
  }

  /** An empty database, in place of any earlier one. */
  synchronized Notes newNotes() throws IOException {
    lock();
    closeNotes();
    Path folder = directory.resolve(STAGING).resolve("notes");
    removeTree(folder);
    Files.createDirectories(folder);
    notes =
        new Notes(
            this,
            Keys.open(
                directory, tuning(), directory.relativize(folder).toString(), Keys.Mode.SCRATCH));
    return notes;
  }

  /** Becomes the store's one writer. What another did during the wait is taken in. */
  synchronized void lock() throws IOException {
    checkOpen();
    if (lock == null) {
      closeKeys();
      lock = StoreLock.acquire(directory, listener);
      settings = readSettings();
      removeTree(directory.resolve(STAGING));
    }
  }

  /** The committed keys. They are opened for reading only, so a run that fails changes no file. */
  synchronized Keys keys() throws IOException {
    checkOpen();
    for (int tries = 1; keys == null; tries++) {
      filesRead = files();
      try {
        keys = exists ? read() : Keys.none(directory);
      } catch (UrlOnceException e) {
        if (lock != null || tries == READER_TRIES || files().equals(filesRead)) {
          throw e;
        }
        Waiting.sleep(tries);
      }
    }
    return keys;
  }

  @Override
  public synchronized Transaction begin() throws IOException {
    lock();
    return new Transaction(directory, directory.resolve(STAGING), tuning());
  }

  /** Makes the store if it is new, and opens it for writing if there is anything to write. */
  @Override
  public synchronized void prepare(Transaction transaction) throws IOException {
    if ((exists && transaction.isEmpty()) || keys().isWritable()) {
      return;
    }
    closeKeys();
    try {
      create();
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    keys = Keys.open(directory, tuning(), KEYS, Keys.Mode.WRITE);
  }

  @Override
  public synchronized void commit(Transaction transaction) throws IOException {
    prepare(transaction);
    if (!transaction.isEmpty()) {
      keys().commit(transaction);
    }
  }

  @Override
  @SuppressWarnings("try") // The options are only there to be closed, after the keys.
  public synchronized void close() throws IOException {
    closed = true;
    try (StoreLock held = lock;
        Tuning unused = tuning) {
      lock = null;
      tuning = null;
      Keys open = keys;
      closeNotes();
      closeKeys();
      if (open != null && open.isWritable()) {
        settings.withCommits(open.commits()).write(directory);
      }
      if (held != null) {
        removeTree(directory.resolve(STAGING));
        if (!exists) {
          removeTree(directory.resolve(NEW_KEYS));
          held.removeTraces();
        }
      }
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      // All commits are durable already, and the next writer tidies up.
      listener.notice(
          UrlOnceException.about(directory, e).getMessage() + "; all that was committed is safe");
    }
  }

  /** Each step can be done again after a crash, and until the second there is no store. */
  private void create() throws IOException {
    Path unfinished = directory.resolve(NEW_KEYS);
    if (!exists) {
      removeTree(unfinished);
      Keys.open(directory, tuning(), NEW_KEYS, Keys.Mode.CREATE).close();
      settings.write(directory);
      Settings.syncDirectory(directory);
      exists = true;
    }
    if (Files.exists(unfinished)) {
      Files.move(unfinished, directory.resolve(KEYS), StandardCopyOption.ATOMIC_MOVE);
      Settings.syncDirectory(directory);
      Settings.syncDirectory(requireNonNull(directory.toRealPath().getParent()));
    }
  }

  private Tuning tuning() throws IOException {
    if (tuning == null) {
      NativeLibrary.load();
      tuning = new Tuning(directory);
    }
    return tuning;
  }

  private Keys read() throws IOException {
    Keys read = Keys.open(directory, tuning(), keysFolder(), Keys.Mode.READ);
    if (read.commits() < settings.commits()) {
      read.close();
      throw damaged(directory, "its last commits are missing");
    }
    return read;
  }

  private String keysFolder() {
    return Files.exists(directory.resolve(NEW_KEYS)) ? NEW_KEYS : KEYS;
  }

  /** Each change to the database makes a file, or adds to its log or its manifest. */
  private List<String> files() {
    File folder = directory.resolve(keysFolder()).toFile();
    return Arrays.stream(requireNonNullElse(folder.listFiles(), new File[0]))
        .map(file -> file.getName().endsWith(".sst") ? file.getName() : file + " " + file.length())
        .sorted()
        .toList();
  }

  /** A file that a writer removes meanwhile counts as nothing. */
  private static long bytes(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Storage::bytes).sum();
  }

  private void closeNotes() throws IOException {
    Notes open = notes;
    notes = null;
    IOUtils.close(open);
  }

  private Settings readSettings() throws IOException {
    try {
      Set<String> names = names();
      exists = names.contains(Settings.FILE);
      if (exists) {
        return Settings.read(directory).check(directory, wanted);
      } else if (names.isEmpty()
          || (names.contains(StoreLock.FILE) && UNFINISHED.containsAll(names))) {
        return Settings.of(requireNonNullElse(wanted, UrlRules.BYTES));
      } else if (!names.contains(StoreLock.FILE)) {
        throw new IOException("this folder is not a urlonce store, and not empty");
      }
      // A listing is no snapshot, and another process may have just finished making the store.
      if (Files.exists(directory.resolve(Settings.FILE))) {
        return readSettings();
      }
      throw damaged(directory, Settings.FILE + " is missing");
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
  }

  private Set<String> names() throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> !name.equals(LOST_AND_FOUND))
          .collect(Collectors.toSet());
    } catch (NoSuchFileException missing) {
      return Set.of();
    } catch (NotDirectoryException e) {
      throw new IOException("this is a file, not a urlonce store", e);
    }
  }

  private void closeKeys() throws IOException {
    Keys open = keys;
    keys = null;
    IOUtils.close(open);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the store is closed");
    }
  }

  private static void removeTree(Path path) throws IOException {
    FileUtils.deleteDirectory(path.toFile());
  }
}
