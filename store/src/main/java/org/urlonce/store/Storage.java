package org.urlonce.store;

import static java.util.Objects.requireNonNullElse;
import static org.urlonce.store.Folder.KEYS;
import static org.urlonce.store.Folder.NEW_KEYS;
import static org.urlonce.store.Folder.STAGING;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.disk.DiskFile;

/** An open store: who may write to it, and how it is created and committed to. */
final class Storage implements Database, Closeable {
  private static final int LOCK_MILLISECONDS = 20;

  /**
   * How often a long-lived holder, such as the server, writes the number of commits to the
   * settings. An ordinary run does so once, at its end.
   */
  private static final long NOTING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Path directory;
  private final Folder folder;
  private final Snapshots snapshots;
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
    this.folder = new Folder(directory);
    this.snapshots = new Snapshots(folder);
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
    return folder.bytes();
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
    if (lock == null && !(exists && snapshots.isCurrent())) {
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
    String name = STAGING + "/notes";
    folder.remove(name);
    try {
      Files.createDirectories(directory.resolve(name));
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    return Keys.open(directory, tuning(), name, Keys.Mode.SCRATCH);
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
    folder.remove(STAGING);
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
    if (lock == null) {
      snapshots.checkLog();
    }
  }

  /** The committed keys. They are opened for reading only, so a run that fails changes no file. */
  synchronized Keys keys() throws IOException {
    checkOpen();
    if (keys == null) {
      keys = exists ? snapshots.open(tuning(), settings, lock != null) : Keys.none(directory);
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
        folder.remove(STAGING);
        if (!exists) {
          folder.remove(NEW_KEYS);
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
      folder.remove(NEW_KEYS);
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

  private void sync(Path path) throws IOException {
    DiskFile.syncDirectory(seams.disk(), path, directory);
  }

  private Tuning tuning() throws IOException {
    if (tuning == null) {
      NativeLibrary.load();
      tuning = new Tuning(directory, memory);
      tuning.options.setListeners(seams.listeners());
    }
    return tuning;
  }

  private void closeNotes() throws IOException {
    Notes open = notes;
    notes = null;
    IOUtils.close(open);
  }

  private Settings readSettings() throws IOException {
    try {
      exists = folder.hasStore();
      return exists
          ? Settings.read(directory).check(directory, wanted)
          : Settings.of(requireNonNullElse(wanted, UrlRules.BYTES));
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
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
}
