package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.KeyText;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;

/**
 * The URLs that were seen before, each with the time when it was first seen. Safe for many threads.
 *
 * <p>Changes are held back until {@link #commit}, which makes all of them durable or none. So pass
 * a URL on before you commit it: a crash may then repeat the URL, but never loses it.
 *
 * <pre>{@code
 * try (SeenStore seen = SeenStore.open(directory)) {
 *   frontier.addAll(seen.addAll(links));
 *   seen.commit();
 * }
 * }</pre>
 */
public final class SeenStore implements Closeable {

  private static final int LONGEST_BATCH_NAME = 255;

  private final Storage storage;

  /**
   * The rules of {@link #normalizer}. The store's rules can change if another run creates the store
   * after this one has opened it.
   */
  private @Nullable UrlRules normalizerRules;

  private @Nullable UrlNormalizer normalizer;

  private final Pending pending;
  private long maxAgeMillis = Long.MAX_VALUE;

  /**
   * What a store holds.
   *
   * @param keys how many keys
   * @param bytes its size on disk
   * @param rules its key rules
   * @param unicodeVersion the version of Unicode by which hosts were mapped when the store was made
   * @param format the version of its format
   */
  public record Info(long keys, long bytes, UrlRules rules, String unicodeVersion, int format) {}

  SeenStore(Storage storage) {
    this.storage = storage;
    this.pending = new Pending(storage);
  }

  /** Opens a store for writing, with the rules that it has. See the other {@code open}. */
  public static SeenStore open(Path directory) throws IOException {
    return open(directory, null, Listener.SILENT);
  }

  /**
   * Opens a store for writing, after waiting for any other writer to close it. A missing or empty
   * directory becomes a store at the first commit.
   *
   * @param rules the key rules for a new store, which an existing store must have too; null to use
   *     the store's own
   * @param listener is told if there is a wait
   * @throws UsageException if the store has other rules
   */
  public static SeenStore open(Path directory, @Nullable UrlRules rules, Listener listener)
      throws IOException {
    return open(new Storage(directory, rules, listener, "", Tuning.MEMORY, Seams.NONE));
  }

  /**
   * Opens a store as {@link #open} does, for a process that keeps it open, such as a server. Other
   * writers then fail at once, and do not wait.
   *
   * @param holder what the other writers' error messages call this process
   * @param memory what the store may use outside the heap, from 88 MiB. Lookups are quickest if
   *     there are 2 more bytes for each key.
   */
  public static SeenStore hold(
      Path directory, @Nullable UrlRules rules, Listener listener, String holder, Size memory)
      throws IOException {
    if (holder.isEmpty() || memory.bytes() < Tuning.MEMORY.bytes()) {
      throw new UsageException("a store's holder needs a name, and at least " + Tuning.MEMORY);
    }
    return open(new Storage(directory, rules, listener, holder, memory, Seams.NONE));
  }

  private static SeenStore open(Storage storage) throws IOException {
    try {
      storage.lock();
      storage.keys();
      return new SeenStore(storage);
    } catch (IOException | RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  /**
   * Opens a store as {@link #open} does, but waits for other writers only once it is about to
   * change something. Until then it may not see what others have committed since its first look.
   */
  public static SeenStore inspect(Path directory, @Nullable UrlRules rules, Listener listener)
      throws IOException {
    return new SeenStore(new Storage(directory, rules, listener, "", Tuning.MEMORY, Seams.NONE));
  }

  /**
   * Reads all keys of a {@linkplain #hold held} store into a filter, after which most new URLs need
   * no lookup. It waits for up to ten seconds, and then goes on in the background. It commits
   * first, which creates the store if it is new.
   */
  public synchronized void warmUp() throws IOException {
    pending.warmUp();
  }

  /** Whether anything, if only an empty batch, was ever committed. */
  public synchronized boolean exists() {
    return storage.exists();
  }

  /** The rules by which URLs become keys. A job that uses the store must have the same. */
  public synchronized UrlRules rules() {
    return storage.settings().rules();
  }

  /**
   * Sets the age at which a URL counts as new again for {@code add}, {@code contains} and {@code
   * forget}. The age runs from when the URL was first seen, and adding an expired URL restarts it.
   */
  public synchronized void setMaxAge(Duration age) {
    maxAgeMillis = age.toMillis();
  }

  /** The number of keys, counting what is not committed yet, and those past the maximum age. */
  public synchronized long size() throws IOException {
    return pending.size();
  }

  /** About how many bytes of changes are waiting for the next commit. */
  public long pendingBytes() {
    return pending.bytes();
  }

  /** Whether a URL was added, counting what is not committed yet. */
  public boolean contains(String url) throws IOException {
    return contains(url.getBytes(UTF_8));
  }

  /** The same for a URL's bytes. */
  public synchronized boolean contains(byte[] url) throws IOException {
    return isKnown(pending.find(keyOf(url)));
  }

  /** When a URL was first seen, if the URL is committed. It sees other writers' latest commits. */
  public synchronized Optional<Instant> firstSeen(String url) throws IOException {
    storage.refresh();
    return Optional.ofNullable(pending.findCommitted(keyOf(url.getBytes(UTF_8))))
        .map(stamp -> Instant.ofEpochMilli(stamp.time()));
  }

  /** Adds a URL, and says whether it is new. If several threads add it, just one gets true. */
  public boolean add(String url) throws IOException {
    return add(url.getBytes(UTF_8));
  }

  /** The same for a URL's bytes. */
  public synchronized boolean add(byte[] url) throws IOException {
    storage.lock();
    byte[] key = keyOf(url);
    Stamp old = pending.find(key);
    if (isKnown(old)) {
      return false;
    }
    pending.put(key, Stamp.of(System.currentTimeMillis()), old == null ? 1 : 0);
    return true;
  }

  /** Adds URLs, and returns those that are new, in their order. */
  public synchronized List<String> addAll(Collection<String> urls) throws IOException {
    List<String> added = new ArrayList<>();
    for (String url : urls) {
      if (add(url)) {
        added.add(url);
      }
    }
    return added;
  }

  /** Makes a URL new again, and says whether it was there. */
  public boolean forget(String url) throws IOException {
    return forget(url.getBytes(UTF_8));
  }

  /** The same for a URL's bytes. */
  public synchronized boolean forget(byte[] url) throws IOException {
    storage.lock();
    byte[] key = keyOf(url);
    Stamp old = pending.find(key);
    if (old != null) {
      pending.put(key, null, -1);
    }
    return isKnown(old);
  }

  /** Makes all changes since the last commit durable, at once. Other threads go on meanwhile. */
  public void commit() throws IOException {
    pending.commit();
  }

  /** Drops all changes since the last commit. */
  public void rollBack() {
    pending.clear();
  }

  /**
   * For a job that writes only new URLs, and commits them. While a job runs with this or one of the
   * other histories, the store must not be used in any other way.
   */
  public History history() {
    return new RunHistory(storage, storage, RunHistory.Purpose.REMEMBER, "");
  }

  /**
   * Like {@link #history()}, for a named batch. The URLs that earlier jobs of that name have
   * committed count as new, so a job that is run again writes the same output.
   */
  public History history(String batch) {
    return new RunHistory(storage, storage, RunHistory.Purpose.REMEMBER, checkName(batch));
  }

  /** For a job that writes only new URLs, and changes nothing. */
  public History dryRun() {
    return new RunHistory(storage, storage, RunHistory.Purpose.LOOK, "");
  }

  /** Like {@link #dryRun()}, for a named batch. See {@link #history(String)}. */
  public History dryRun(String batch) {
    return new RunHistory(storage, storage, RunHistory.Purpose.LOOK, checkName(batch));
  }

  /** For a job that writes nothing, and makes the URLs that it reads new again. */
  public History forgetting() {
    return new RunHistory(storage, storage, RunHistory.Purpose.FORGET, "");
  }

  /** Commits, and then forgets for good the keys first seen before a time. Returns their number. */
  public long expire(Instant before) throws IOException {
    return expire(before, OutputStream.nullOutputStream());
  }

  /**
   * Like {@link #expire(Instant)}, and writes each expired key as a line. The keys are forgotten
   * only once the stream has been flushed.
   */
  public synchronized long expire(Instant before, OutputStream out) throws IOException {
    commit();
    Transaction transaction = storage.begin();
    OutputStream lines = new BufferedOutputStream(out, 1 << 16);
    long bound = before.toEpochMilli();
    try (Changes changes = transaction.openRange()) {
      forEach(
          storage,
          (key, stamp) -> {
            if (stamp.time() < bound) {
              KeyLines.write(key, null, lines);
              changes.put(key, 0, key.length, null, -1);
            }
          });
    }
    lines.flush();
    storage.commit(transaction);
    return -transaction.growth();
  }

  /**
   * Commits, and then adds all keys of another store in one more commit. Of two times, the earlier
   * wins. Returns how many keys were new.
   *
   * @throws UsageException if the other store has other rules
   */
  public synchronized long merge(SeenStore other) throws IOException {
    storage.lock();
    checkMerge(other);
    return merge(other.storage, other.storage.directory());
  }

  /**
   * Like {@link #merge(SeenStore)}, for the lines that {@link #export} wrote with their times. This
   * store's rules are applied to their keys.
   *
   * @param name what messages call the stream
   */
  public synchronized long merge(InputStream lines, String name) throws IOException {
    Import keys = new Import(storage.newNotes());
    storage.lock();
    new KeyLines(lines, name).forEach((key, stamp) -> keys.add(keyOf(key), stamp));
    return merge(keys.finish(), storage.directory());
  }

  /** Fails as {@link #merge} would if another store's rules are not this one's. */
  public synchronized void checkMerge(SeenStore other) {
    if (!storage.settings().makesSameKeys(other.storage.settings())) {
      UrlRules theirs = other.storage.settings().rules();
      boolean lookAlike = theirs.toString().equals(rules().toString());
      throw new UsageException(
          other.storage.directory()
              + ": its key rules are '"
              + theirs
              + (lookAlike ? "' as another release had them" : "'")
              + ", and those of "
              + storage.directory()
              + " are '"
              + rules()
              + "'; only stores with the same rules merge");
    }
  }

  /** Writes every committed key as a line, in byte order. See {@link KeyText}. */
  public void export(OutputStream out) throws IOException {
    export(out, Instant.EPOCH, false);
  }

  /**
   * Like {@link #export(OutputStream)}, for the keys first seen at {@code since} or later. With
   * {@code times}, each key is followed by a tab and the time when it was first seen.
   */
  public synchronized void export(OutputStream out, Instant since, boolean times)
      throws IOException {
    OutputStream lines = new BufferedOutputStream(out, 1 << 16);
    long bound = since.toEpochMilli();
    forEach(
        storage,
        (key, stamp) -> {
          if (stamp.time() >= bound) {
            KeyLines.write(key, times ? stamp : null, lines);
          }
        });
    lines.flush();
  }

  /** Reads all that is committed, and returns the number of keys. Throws if anything is damaged. */
  public synchronized long verify() throws IOException {
    storage.verifyFiles();
    return forEach(storage, (key, stamp) -> {});
  }

  /** Describes what is committed. */
  public synchronized Info info() throws IOException {
    long keys = storage.keys().count();
    Settings settings = storage.settings();
    return new Info(
        keys, storage.bytes(), settings.rules(), settings.unicodeVersion(), settings.format());
  }

  /** Drops what is not committed, and lets the next writer in. */
  @Override
  public synchronized void close() throws IOException {
    pending.clear();
    storage.close();
  }

  private static String checkName(String batch) {
    if (batch.isBlank() || batch.getBytes(UTF_8).length > LONGEST_BATCH_NAME) {
      throw new UsageException("--batch needs a name, of up to " + LONGEST_BATCH_NAME + " bytes");
    }
    return batch;
  }

  private boolean isKnown(@Nullable Stamp stamp) {
    return stamp != null && System.currentTimeMillis() - stamp.time() < maxAgeMillis;
  }

  private long merge(Database other, Path place) throws IOException {
    commit();
    Transaction transaction = storage.begin();
    try (Cursor theirs = new Cursor(other);
        Cursor own = new Cursor(storage);
        Changes changes = transaction.openRange()) {
      theirs.forEach((key, stamp) -> changes.merge(key, stamp, own), place);
    }
    storage.commit(transaction);
    return transaction.growth();
  }

  private static long forEach(Storage store, Cursor.Visitor visitor) throws IOException {
    try (Cursor cursor = new Cursor(store)) {
      return cursor.forEach(visitor, store.directory());
    }
  }

  private byte[] keyOf(byte[] url) {
    if (normalizer == null || !rules().equals(normalizerRules)) {
      normalizerRules = rules();
      normalizer = new UrlNormalizer(normalizerRules);
    }
    return normalizer.key(url);
  }
}
