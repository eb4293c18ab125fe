package org.urlonce.store;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.disk.DiskFile;

/** A store's directory: what is in it, who may write to it, and how it is created. */
final class Storage implements Database, Closeable {
  private static final String KEYS = "keys";

  /** The database of a store that is being made. It is renamed once the settings are on disk. */
  private static final String NEW_KEYS = "keys.new";

  private static final String STAGING = "staging";
  private static final Set<String> UNFINISHED =
      Set.of(StoreLock.FILE, NEW_KEYS, STAGING, Settings.NEW_FILE);

  /** The root of a file system has this folder. A directory with nothing else counts as empty. */
  private static final String LOST_AND_FOUND = "lost+found";

  /**
   * How often a reader tries to open the database. It takes no lock, so a writer may be replacing
   * files at that moment.
   */
  private static final int READER_TRIES = 100;

  private static final int LOCK_MILLISECONDS = 20;

  /**
   * How often a long-lived holder, such as the server, writes the number of commits to the
   * settings. An ordinary run does so once, at its end.
   */
  private static final long NOTING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Path directory;
  private final @Nullable UrlRules wanted;
  private final Listener listener;

  /** What to call this process if it holds the store for good, or else empty. */
  private final String holder;

  private final Size memory;
  private final Seams seams;
  private Settings settings;
  private boolean exists;
  private boolean closed;
  private boolean toldOfWait;
  private volatile long commitsNoted;
  private volatile long commitsNotedAt = System.nanoTime() - NOTING_NANOS;
  private @Nullable StoreLock lock;
  private @Nullable Keys keys;
  private @Nullable Tuning tuning;
  private @Nullable Notes notes;
  private volatile NewKeyFilter filter = NewKeyFilter.NONE;
  private @Nullable UrlOnceException logFault;

  /** The database's files as they were just before {@link #keys} was opened. */
  private List<String> filesRead = List.of();

  Storage(
      Path directory,
      @Nullable UrlRules wanted,
      Listener listener,
      String holder,
      Size memory,
      Seams seams)
      throws IOException {
    this.seams = seams;
    this.holder = holder;
    this.memory = memory;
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

  NewKeyFilter filter() {
    return filter;
  }

  /** Gets a holder's store ready for many lookups, after its first commit. */
  synchronized void warmUp() throws IOException {
    if (!holder.isEmpty() && filter.equals(NewKeyFilter.NONE)) {
      filter = new NewKeyFilter(Tuning.filterBytes(memory));
      filter.fill(keys());
    }
  }

  long bytes() {
    return bytes(directory.toFile());
  }

  /** Fails if another run has made the store with other rules since a job got {@code given}. */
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

  /** Makes an empty scratch database, and closes any earlier one. */
  synchronized Notes newNotes() throws IOException {
    closeNotes();
    notes = new Notes(this);
    return notes;
  }

  synchronized Keys openScratch() throws IOException {
    lock();
    Path folder = directory.resolve(STAGING).resolve("notes");
    removeTree(folder);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    return Keys.open(
        directory, tuning(), directory.relativize(folder).toString(), Keys.Mode.SCRATCH);
  }

  /** Waits to become the store's one writer, and then sees what other writers have committed. */
  synchronized void lock() throws IOException {
    while (!tryLock()) {
      Waiting.sleep(LOCK_MILLISECONDS);
    }
  }

  /** Like {@link #lock}, but returns false instead of waiting. */
  synchronized boolean tryLock() throws IOException {
    checkOpen();
    if (lock != null) {
      return true;
    }
    lock = StoreLock.tryAcquire(directory, holder);
    if (lock == null) {
      if (!toldOfWait) {
        listener.notice(directory + ": waiting for another run that is writing to this store");
      }
      toldOfWait = true;
      return false;
    }
    closeKeys();
    settings = readSettings();
    removeTree(directory.resolve(STAGING));
    return true;
  }

  /** Fails if a change could never be made, however long it waited. */
  synchronized void checkWritable() throws IOException {
    if (lock == null) {
      StoreLock.checkCanBeTaken(directory);
    }
    keys();
  }

  synchronized void verifyFiles() throws IOException {
    keys().verifyFiles(tuning());
    if (lock == null && logFault != null) {
      throw logFault;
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
    return new Transaction(directory, directory.resolve(STAGING), tuning(), filter);
  }

  /** Makes the store if it is new, and opens it for writing if there is anything to write. */
  @Override
  public synchronized void prepare(Transaction transaction) throws IOException {
    if ((exists && transaction.isEmpty() && holder.isEmpty()) || keys().isWritable()) {
      return;
    }
    closeKeys();
    try {
      create();
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    keys =
        Keys.open(directory, tuning(), KEYS, holder.isEmpty() ? Keys.Mode.WRITE : Keys.Mode.LIVE);
  }

  /** Not synchronized, so that other threads can look keys up during a commit. */
  @Override
  public void commit(Transaction transaction) throws IOException {
    prepare(transaction);
    if (!transaction.isEmpty()) {
      keys().commit(transaction);
    }
    if (!holder.isEmpty()
        && keys().commits() > commitsNoted
        && System.nanoTime() - commitsNotedAt > NOTING_NANOS) {
      noteCommits(keys());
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
      filter.close();
      closeNotes();
      closeKeys();
      if (open != null && open.isWritable() && holder.isEmpty()) {
        noteCommits(open);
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

  private void noteCommits(Keys committed) throws IOException {
    try {
      settings().withCommits(committed.commits()).write(seams.disk(), directory);
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    commitsNoted = committed.commits();
    commitsNotedAt = System.nanoTime();
  }

  /**
   * Creates the store in three steps: make the database, write the settings, rename the database.
   * Each can be repeated after a crash, and the store exists only once the settings are written.
   */
  private void create() throws IOException {
    Path unfinished = directory.resolve(NEW_KEYS);
    if (!exists) {
      removeTree(unfinished);
      Keys.open(directory, tuning(), NEW_KEYS, Keys.Mode.CREATE).close();
      settings.write(seams.disk(), directory);
      sync(directory);
      exists = true;
    }
    if (Files.exists(unfinished)) {
      seams.disk().rename(unfinished, directory.resolve(KEYS));
      sync(directory);
      // The folders above may be new too.
      for (Path above = directory.toRealPath().getParent();
          above != null && Files.isWritable(above);
          above = above.getParent()) {
        sync(above);
      }
    }
  }

  private void sync(Path folder) throws IOException {
    DiskFile.syncDirectory(seams.disk(), folder, directory);
  }

  private Tuning tuning() throws IOException {
    if (tuning == null) {
      NativeLibrary.load();
      tuning = new Tuning(directory, memory);
      tuning.options.setListeners(seams.listeners());
    }
    return tuning;
  }

  private Keys read() throws IOException {
    List<String> manifests = manifests(filesRead);
    Keys read =
        lock == null ? follow() : Keys.open(directory, tuning(), keysFolder(), Keys.Mode.READ);
    if (!manifests.equals(manifests(files()))) {
      // The writer may have removed a log that this reader needed. RocksDB would not report that.
      read.close();
      throw new UrlOnceException(directory + ": the store changes too quickly to be read");
    } else if (read.commits() < settings.commits()) {
      read.close();
      throw damaged(directory, "its last commits are missing");
    }
    return read;
  }

  /**
   * Opens the database as a follower, or else read-only. A power cut may tear the end of the log,
   * which a follower refuses. A read-only open goes back to the last whole commit, as a writer
   * does, and is safe as long as no file changes.
   */
  private Keys follow() throws IOException {
    try {
      logFault = null;
      return Keys.open(directory, tuning(), keysFolder(), Keys.Mode.FOLLOW);
    } catch (UrlOnceException e) {
      if (!files().equals(filesRead)) {
        throw e;
      }
      logFault = e;
      return Keys.open(directory, tuning(), keysFolder(), Keys.Mode.READ);
    }
  }

  private static List<String> manifests(List<String> files) {
    return files.stream().filter(file -> file.startsWith("MANIFEST")).toList();
  }

  private String keysFolder() {
    return Files.exists(directory.resolve(NEW_KEYS)) ? NEW_KEYS : KEYS;
  }

  /**
   * The names of the database's files, with the lengths of all but table files. This shows any
   * change, since each one makes a file or adds to the log or the manifest.
   */
  private List<String> files() {
    File folder = directory.resolve(keysFolder()).toFile();
    return Arrays.stream(requireNonNullElse(folder.listFiles(), new File[0]))
        .map(
            file ->
                file.getName().endsWith(".sst")
                    ? file.getName()
                    : file.getName() + " " + file.length())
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

  private void removeTree(Path path) throws IOException {
    try {
      FileUtils.deleteDirectory(path.toFile());
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
  }
}
