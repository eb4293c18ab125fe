package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.KeyText;
import org.urlonce.Listener;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;

/**
 * The URLs that were seen before, each with the time when it first was. Safe for many threads.
 *
 * <p>Changes are held back until {@link #commit}, which makes them last, all or none. So hand a URL
 * on before you commit it: a crash may then repeat it, but never loses it.
 *
 * <pre>{@code
 * try (SeenStore seen = SeenStore.open(directory)) {
 *   frontier.addAll(seen.addAll(links));
 *   seen.commit();
 * }
 * }</pre>
 */
public final class SeenStore implements Closeable {
  /** The bytes of keys between two probes of a check. Few files are smaller. */
  private static final int PROBE_DISTANCE = 64 << 10;

  private final Storage storage;

  /** A store that another run makes meanwhile brings its own rules. */
  private @Nullable UrlRules normalizerRules;

  private @Nullable UrlNormalizer normalizer;

  /** Keys to add (true) or remove (false). Each is a real change to what is committed. */
  private final TreeMap<byte[], Boolean> pending = new TreeMap<>(Arrays::compareUnsigned);

  /**
   * What a store holds.
   *
   * @param keys how many keys
   * @param bytes its size on disk
   * @param rules its key rules
   * @param unicodeVersion by which the hosts in its first keys were mapped
   * @param format the version of its format
   */
  public record Info(long keys, long bytes, UrlRules rules, String unicodeVersion, int format) {}

  private SeenStore(Storage storage) {
    this.storage = storage;
  }

  /** Opens a store for writing, with the rules that it has. See the other {@code open}. */
  public static SeenStore open(Path directory) throws IOException {
    return open(directory, null, Listener.SILENT);
  }

  /**
   * Opens a store for writing, after waiting for any other writer to close it. A missing or empty
   * directory becomes a store at the first commit.
   *
   * @param rules the key rules for a new store, which an old one must have too; null to use its own
   * @param listener is told if there is a wait
   * @throws UsageException if the store has other rules
   */
  public static SeenStore open(Path directory, @Nullable UrlRules rules, Listener listener)
      throws IOException {
    Storage storage = new Storage(directory, rules, listener);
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
    return new SeenStore(new Storage(directory, rules, listener));
  }

  /** Whether anything, if only an empty batch, was ever committed. */
  public synchronized boolean exists() {
    return storage.exists();
  }

  /** The rules by which URLs become keys. A job that uses the store must have the same. */
  public synchronized UrlRules rules() {
    return storage.settings().rules();
  }

  /** Whether a URL was added, counting what is not committed yet. */
  public synchronized boolean contains(String url) throws IOException {
    return contains(keyOf(url));
  }

  /** When a URL was first seen, if that is committed. Others' commits up to now count too. */
  public synchronized Optional<Instant> firstSeen(String url) throws IOException {
    storage.refresh();
    long time = committedTime(keyOf(url));
    return time == Keys.ABSENT ? Optional.empty() : Optional.of(Instant.ofEpochMilli(time));
  }

  /** Adds a URL, and says whether it is new. Of threads that add one URL, just one hears yes. */
  public synchronized boolean add(String url) throws IOException {
    return change(url, true);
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
  public synchronized boolean forget(String url) throws IOException {
    return change(url, false);
  }

  /** Makes all changes since the last commit durable, at once. */
  public synchronized void commit() throws IOException {
    Transaction transaction = storage.begin();
    try (Changes changes = transaction.openRange()) {
      for (Map.Entry<byte[], Boolean> change : pending.entrySet()) {
        changes.add(change.getKey(), 0, change.getKey().length, change.getValue());
      }
    }
    storage.commit(transaction);
    pending.clear();
  }

  /**
   * For a job that writes only new URLs, and commits them. While a job runs with this or one of the
   * other histories, the store must not be used in any other way.
   */
  public History history() {
    return new RunHistory(storage, storage, RunHistory.Purpose.REMEMBER);
  }

  /** For a job that writes only new URLs, and changes nothing. */
  public History dryRun() {
    return new RunHistory(storage, storage, RunHistory.Purpose.LOOK);
  }

  /** For a job that writes nothing, and makes the URLs that it reads new again. */
  public History forgetting() {
    return new RunHistory(storage, storage, RunHistory.Purpose.FORGET);
  }

  /** Commits, and then forgets for good the keys first seen before a time. Returns their number. */
  public long expire(Instant before) throws IOException {
    return expire(before, OutputStream.nullOutputStream());
  }

  /**
   * The same, and writes each such key as a line. They are forgotten only once the stream has been
   * flushed.
   */
  public synchronized long expire(Instant before, OutputStream out) throws IOException {
    commit();
    Transaction transaction = storage.begin();
    OutputStream lines = new BufferedOutputStream(out, 1 << 16);
    long bound = before.toEpochMilli();
    try (Changes changes = transaction.openRange()) {
      forEach(
          storage,
          (key, firstSeen) -> {
            if (firstSeen < bound) {
              writeLine(key, "", lines);
              changes.add(key, 0, key.length, false);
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
    commit();
    Transaction transaction = storage.begin();
    try (Cursor own = new Cursor(storage);
        Changes changes = transaction.openRange()) {
      forEach(
          other.storage,
          (key, theirs) -> {
            long ours = own.firstSeen(key, 0, key.length);
            if (ours == Keys.ABSENT || theirs < ours) {
              changes.put(key, 0, key.length, theirs, ours == Keys.ABSENT ? 1 : 0);
            }
          });
    }
    storage.commit(transaction);
    return transaction.growth();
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
   * The same for the keys first seen at a time or later, and if asked, with a tab and their times.
   */
  public synchronized void export(OutputStream out, Instant since, boolean times)
      throws IOException {
    OutputStream lines = new BufferedOutputStream(out, 1 << 16);
    long bound = since.toEpochMilli();
    forEach(
        storage,
        (key, firstSeen) -> {
          if (firstSeen >= bound) {
            writeLine(key, times ? "\t" + History.timeText(firstSeen) : "", lines);
          }
        });
    lines.flush();
  }

  /** Reads all that is committed, and returns the number of keys. Throws if anything is damaged. */
  public synchronized long verify() throws IOException {
    // A probe reads the filter of the file that has its key, which a walk passes over.
    long[] bytes = {0};
    return forEach(
        storage,
        (key, firstSeen) -> {
          bytes[0] -= key.length;
          if (bytes[0] <= 0) {
            bytes[0] = PROBE_DISTANCE;
            committedTime(key);
          }
        });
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

  private boolean change(String url, boolean present) throws IOException {
    storage.lock();
    byte[] key = keyOf(url);
    if (contains(key) == present) {
      return false;
    }
    if (pending.remove(key) == null) {
      pending.put(key, present);
    }
    return true;
  }

  private boolean contains(byte[] key) throws IOException {
    Boolean changed = pending.get(key);
    return changed != null ? changed : committedTime(key) != Keys.ABSENT;
  }

  private long committedTime(byte[] key) throws IOException {
    try (Cursor cursor = new Cursor(storage)) {
      return cursor.firstSeen(key, 0, key.length);
    }
  }

  private static long forEach(Storage store, Cursor.Visitor visitor) throws IOException {
    try (Cursor cursor = new Cursor(store)) {
      return cursor.forEach(visitor, store.directory());
    }
  }

  private static void writeLine(byte[] key, String rest, OutputStream out) throws IOException {
    out.write(KeyText.of(key));
    out.write(rest.getBytes(UTF_8));
    out.write('\n');
  }

  private byte[] keyOf(String url) {
    if (normalizer == null || !rules().equals(normalizerRules)) {
      normalizerRules = rules();
      normalizer = new UrlNormalizer(normalizerRules);
    }
    return normalizer.key(url.getBytes(UTF_8));
  }
}
