package org.urlonce.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.urlonce.store.Folder.GUEST;
import static org.urlonce.store.Folder.KEYS;
import static org.urlonce.store.Folder.NEW_KEYS;
import static org.urlonce.store.Folder.STAGING;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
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
  private final Holder holder;
  private final Size memory;
  private final FileHooks seams;
  private final Set<Transaction> unfinished = ConcurrentHashMap.newKeySet();
  private volatile Settings settings;

  /** An age that was set here, and that the next commit will store. */
  private volatile @Nullable Age newAge;

  /** Rises whenever the committed keys, as this process sees them, may have changed. */
  private final AtomicLong version = new AtomicLong();

  /** Null unless a server had the store when this run got its turn. */
  private @Nullable Guest guest;

  /** Whether the lock is taken, and the settings have been read under it. */
  private volatile boolean isLocked;

  private boolean exists;
  private boolean closed;
  private boolean toldOfWait;
  private volatile long commitsNotedAt = System.nanoTime() - NOTING_NANOS;
  private @Nullable StoreLock lock;
  private @Nullable Keys keys;
  private @Nullable Tuning tuning;
  private @Nullable ScratchDatabase scratch;
  private volatile NewKeyFilter filter = NewKeyFilter.NONE;

  Storage(
      Path directory,
      @Nullable UrlRules wanted,
      Listener listener,
      Holder holder,
      Size memory,
      FileHooks seams)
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

  Folder folder() {
    return folder;
  }

  Listener listener() {
    return listener;
  }

  /** The settings as they are stored, or as they will be if there is no store yet. */
  Settings settings() {
    return settings;
  }

  @Override
  public Age age() {
    return requireNonNullElse(newAge, settings.age());
  }

  /** Sets an age that holds here at once, and for others from the next commit. */
  synchronized void setAge(Age age) {
    newAge = age;
  }

  /** The transactions of runs, which are closed with the store if their runs have failed. */
  Set<Transaction> unfinished() {
    return unfinished;
  }

  long version() {
    return version.get();
  }

  synchronized boolean exists() {
    return exists;
  }

  NewKeyFilter filter() {
    return filter;
  }

  /** Gets a holder's store ready for many lookups, after its first commit. */
  synchronized void warmUp() throws IOException {
    if (holder.exists() && filter.equals(NewKeyFilter.NONE)) {
      filter = new NewKeyFilter(Tuning.filterBytes(memory));
      filter.fill(keys());
    }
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
    if (!isWriter() && !(exists && snapshots.isCurrent())) {
      reopen();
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

  /** A key's committed stamp, or null. */
  @Nullable Stamp find(Slice key) throws IOException {
    if (filter.isNew(key)) {
      return null;
    }
    try (Cursor cursor = new Cursor(this)) {
      return cursor.find(key);
    }
  }

  /** Makes an empty scratch database, and closes any earlier one. */
  synchronized ScratchDatabase newNotes() throws IOException {
    closeNotes();
    scratch = new ScratchDatabase(this);
    return scratch;
  }

  synchronized Keys openScratch() throws IOException {
    lock();
    String name = work() + "/notes";
    folder.remove(name);
    try {
      Files.createDirectories(directory.resolve(name));
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    return Keys.open(directory, tuning(), name, Keys.Mode.SCRATCH);
  }

  /** Waits for the right to change the store, and then sees what others have committed. */
  void lock() throws IOException {
    while (!isLocked && !tryLock()) {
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
    guest = lock.isWriter() ? null : new Guest(this, lock);
    reopen();
    removeLeftovers(lock);
    isLocked = true;
    return true;
  }

  /** Drops what this process knows of the store, so that it is read again. */
  synchronized void reopen() throws IOException {
    closeKeys();
    settings = readSettings();
  }

  /** Makes a guest see all that the server's clients have changed so far. */
  synchronized void catchUp() throws IOException {
    if (!isWriter()) {
      try (GuestTransaction nothing = new GuestTransaction(this, null)) {
        nothing.commit();
      }
    }
  }

  /** See {@link Guest#handOver}. The guest then sees its changes. */
  synchronized long handOver(Path changes) throws IOException {
    long growth = requireNonNull(guest).handOver(changes);
    refresh();
    newAge = settings.age().equals(newAge) ? null : newAge;
    return growth;
  }

  /** Fails if a change could never be made, however long it waited. */
  synchronized void checkWritable() throws IOException {
    if (lock == null) {
      StoreLock.checkCanBeTaken(directory, holder);
    }
    keys();
  }

  synchronized void verifyFiles() throws IOException {
    keys().verifyFiles(tuning());
    if (!isWriter()) {
      snapshots.checkLog();
    }
  }

  /** The committed keys. They are opened for reading only, so a run that fails changes no file. */
  synchronized Keys keys() throws IOException {
    checkOpen();
    if (keys == null) {
      keys = exists ? snapshots.open(tuning(), settings, isWriter()) : Keys.none(directory);
    }
    return keys;
  }

  @Override
  public synchronized Transaction begin() throws IOException {
    lock();
    if (isWriter()) {
      long commits = keys().commits();
      return new LocalTransaction(this, newTableFiles(commits > 0), filter, age(), commits);
    }
    catchUp();
    return new GuestTransaction(this, newAge);
  }

  synchronized TableFiles newTableFiles(boolean hasFilters) throws IOException {
    lock();
    return new TableFiles(directory, work(), tuning(), hasFilters);
  }

  /**
   * Commits changes in rising order of their keys. Returns by how many keys the store has grown.
   */
  long commit(List<Change> changes) throws IOException {
    try (Transaction transaction = begin()) {
      try (Cursor cursor = Cursor.measuring(this);
          Transaction.Range range = transaction.openRange()) {
        for (Change change : changes) {
          range.add(change, filter.isNew(change.key()) ? null : cursor.find(change.key()));
        }
      }
      transaction.commit();
      return transaction.growth();
    }
  }

  /** Makes the store if it is new, and opens it for writing if there is anything to write. */
  @Override
  public synchronized void prepare(LocalTransaction transaction) throws IOException {
    if ((exists && !changesAnything(transaction) && !holder.exists()) || keys().isWritable()) {
      return;
    }
    closeKeys();
    try {
      Creation creation = new Creation(folder, seams.disk());
      if (!exists) {
        creation.begin(settings, tuning());
        exists = true;
      }
      creation.finish();
    } catch (IOException e) {
      throw UrlOnceException.about(directory, e);
    }
    keys = Keys.open(directory, tuning(), KEYS, holder.exists() ? Keys.Mode.LIVE : Keys.Mode.WRITE);
  }

  /** Not synchronized, so that other threads can look keys up during a commit. */
  @Override
  public void commit(LocalTransaction transaction) throws IOException {
    prepare(transaction);
    // A new age gets a commit too, because that is what makes readers read the settings again.
    if (changesAnything(transaction)) {
      storeSettings(transaction);
      try {
        keys().commit(transaction);
      } finally {
        version.incrementAndGet();
      }
    }
    if (holder.exists()
        && keys().commits() > settings.commits()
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
      isLocked = false;
      lock = null;
      tuning = null;
      IOUtils.close(
          () -> IOConsumer.forAll(Transaction::close, unfinished),
          filter,
          this::closeNotes,
          this::closeWritten);
      if (held != null) {
        folder.remove(work());
      }
      if (held != null && held.isWriter() && !exists) {
        folder.remove(NEW_KEYS);
        held.removeTraces();
      }
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      // All commits are durable already, and the next writer tidies up.
      tellOf(e);
    }
  }

  private boolean isWriter() {
    return lock != null && lock.isWriter();
  }

  /** The folder for this process's work in progress. */
  private String work() {
    return guest != null ? GUEST : STAGING;
  }

  private void removeLeftovers(StoreLock held) throws IOException {
    folder.remove(work());
    if (held.hasTurn() && held.isWriter()) {
      folder.removeGuests();
      new Inbox(folder).clear();
    }
    if (holder.takesChanges()) {
      held.endTurn();
    }
  }

  private boolean changesAnything(LocalTransaction transaction) {
    return !transaction.isEmpty() || !age().equals(settings.age());
  }

  /** Stores a new age or format. That must be durable before any key that depends on it is. */
  private synchronized void storeSettings(LocalTransaction transaction) throws IOException {
    Settings next = (transaction.hasLongKeys() ? settings.withLongKeys() : settings).withAge(age());
    if (!next.equals(settings)) {
      try {
        next.write(seams.disk(), directory);
        DiskFile.syncDirectory(seams.disk(), directory, directory);
      } catch (IOException e) {
        throw UrlOnceException.about(directory, e);
      }
      settings = next;
    }
    newAge = null;
  }

  synchronized void closeWritten() throws IOException {
    Keys open = keys;
    closeKeys();
    if (open != null && open.isWritable() && !holder.exists()) {
      noteCommits(open);
    }
  }

  /**
   * The commits are durable already, so a failure here must not look like a failed commit. Only a
   * commit calls this while the store is open, and commits come one at a time.
   */
  private void noteCommits(Keys committed) {
    commitsNotedAt = System.nanoTime();
    Settings noted = settings.withCommits(committed.commits());
    settings = noted;
    try {
      noted.write(seams.disk(), directory);
    } catch (IOException e) {
      tellOf(e);
    }
  }

  private void tellOf(IOException failure) {
    listener.notice(
        UrlOnceException.about(directory, failure).getMessage()
            + "; all that was committed is safe");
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
    ScratchDatabase open = scratch;
    scratch = null;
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
    version.incrementAndGet();
    IOUtils.close(open);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the store is closed");
    }
  }
}
