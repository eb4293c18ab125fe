package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.KeyText;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;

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
  private final Storage storage;
  private final Pending pending;
  private final Maintenance maintenance;
  private final Prefetcher prefetcher;
  private final Intake intake;

  /** Held by whatever goes through all keys, so that the store is not closed under it. */
  private final Object oneScan = new Object();

  /** Whether there was no store when this was opened. */
  private final boolean wasNew;

  /**
   * The rules of {@link #normalizer}. The store's rules can change if another run creates the store
   * after this one has opened it.
   */
  private @Nullable UrlRules normalizerRules;

  private @Nullable UrlNormalizer normalizer;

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

  /**
   * A named batch, as far as the store still holds its keys.
   *
   * @param name its name
   * @param keys how many keys it has added
   * @param time when it added the first of them
   */
  public record Batch(String name, long keys, Instant time) {}

  SeenStore(Storage storage) {
    this.storage = storage;
    this.wasNew = !storage.exists();
    this.pending = new Pending(storage);
    this.maintenance = new Maintenance(storage, pending);
    this.prefetcher = new Prefetcher(storage);
    this.intake = new Intake(storage, pending::commit, pending::commitOthers);
  }

  /** Opens a store for writing, with the rules that it has. See the other {@code open}. */
  public static SeenStore open(Path directory) throws IOException {
    return open(directory, null, Listener.SILENT);
  }

  /**
   * Opens a store for writing, after waiting for any other writer to close it. A missing or empty
   * directory becomes a store at the first commit. If a server has the store, each commit is handed
   * to it, and only a commit brings in what its clients have changed. So a URL may be new to both.
   *
   * @param rules the key rules for a new store, which an existing store must have too; null to use
   *     the store's own
   * @param listener is told if there is a wait
   * @throws UsageException if the store has other rules
   */
  public static SeenStore open(Path directory, @Nullable UrlRules rules, Listener listener)
      throws IOException {
    return open(
        new Storage(directory, rules, listener, Holder.NONE, Tuning.MEMORY, FileHooks.NONE));
  }

  /**
   * Opens a store as {@link #open} does, for a process that keeps it open. Other writers then fail
   * at once, and do not wait.
   *
   * @param holder what the other writers' error messages call this process
   * @param memory what the store may use outside the heap, from 88 MiB. Lookups are quickest if
   *     there are 2 more bytes for each key.
   */
  public static SeenStore hold(
      Path directory, @Nullable UrlRules rules, Listener listener, String holder, Size memory)
      throws IOException {
    return open(directory, rules, listener, new Holder(holder, false), memory);
  }

  /**
   * Opens a store as {@link #hold} does, but other writers hand over their changes and wait. The
   * caller must call {@link #takeChanges} many times a second.
   */
  public static SeenStore serve(
      Path directory, @Nullable UrlRules rules, Listener listener, String holder, Size memory)
      throws IOException {
    return open(directory, rules, listener, new Holder(holder, true), memory);
  }

  private static SeenStore open(
      Path directory, @Nullable UrlRules rules, Listener listener, Holder holder, Size memory)
      throws IOException {
    if (!holder.exists() || memory.bytes() < Tuning.MEMORY.bytes()) {
      throw new UsageException("a store's holder needs a name, and at least " + Tuning.MEMORY);
    }
    return open(new Storage(directory, rules, listener, holder, memory, FileHooks.NONE));
  }

  private static SeenStore open(Storage storage) throws IOException {
    try {
      storage.lock();
      storage.catchUp();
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
    return new SeenStore(
        new Storage(directory, rules, listener, Holder.NONE, Tuning.MEMORY, FileHooks.NONE));
  }

  /**
   * Reads all keys of a {@linkplain #hold held} store into a filter, after which most new URLs need
   * no lookup. It waits for up to ten seconds, and then goes on in the background. It commits
   * first, which creates the store if it is new.
   */
  public void warmUp() throws IOException {
    pending.warmUp();
  }

  /** Whether anything, if only an empty batch, was ever committed. */
  public boolean exists() {
    return storage.exists();
  }

  /** The rules by which URLs become keys. A job that uses the store must have the same. */
  public UrlRules rules() {
    return storage.settings().rules();
  }

  /** The key of a URL under the store's rules. */
  public synchronized byte[] key(byte[] url) {
    UrlRules rules = rules();
    if (normalizer == null || !rules.equals(normalizerRules)) {
      normalizerRules = rules;
      normalizer = new UrlNormalizer(rules);
    }
    return normalizer.key(url);
  }

  /**
   * Sets the age at which a URL counts as new again. The age runs from when the URL was first seen,
   * and adding the URL then restarts it. It holds here at once, and the next commit makes it the
   * store's own, for every program.
   */
  public void setMaxAge(Duration age) {
    if (age.isNegative()) {
      throw new UsageException("an age cannot be negative");
    }
    storage.setAge(new Age(age.toMillis()));
  }

  /** Takes the age away, in the same way. URLs are then known until they are removed. */
  public void clearMaxAge() {
    storage.setAge(Age.NONE);
  }

  /** The age at which a URL counts as new again, if there is one. */
  public Optional<Duration> maxAge() {
    return Optional.of(storage.age())
        .filter(Age::isSet)
        .map(age -> Duration.ofMillis(age.millis()));
  }

  /** The number of keys, counting what is not committed yet, and those past the maximum age. */
  public long size() throws IOException {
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
  public boolean contains(byte[] url) throws IOException {
    return new Lookup(pending, key(url)).contains();
  }

  /**
   * When a URL was first seen, if it is committed and not past the maximum age. It sees other
   * writers' latest commits.
   */
  public synchronized Optional<Instant> firstSeen(String url) throws IOException {
    storage.refresh();
    return Optional.ofNullable(storage.find(Slice.of(key(url.getBytes(UTF_8)))))
        .filter(stamp -> storage.age().knows(stamp, System.currentTimeMillis()))
        .map(stamp -> Instant.ofEpochMilli(stamp.time()));
  }

  /** Adds a URL, and says whether it is new. If several threads add it, just one gets true. */
  public boolean add(String url) throws IOException {
    return add(url.getBytes(UTF_8));
  }

  /** The same for a URL's bytes. */
  public boolean add(byte[] url) throws IOException {
    return forChange(url).add();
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
  public boolean forget(byte[] url) throws IOException {
    return forChange(url).forget();
  }

  /**
   * Starts to look a URL up on another thread. Known URLs are read from disk, so it is quicker to
   * start some hundred lookups and then to use them in the same order.
   */
  public Lookup lookUp(byte[] url) throws IOException {
    Lookup lookup = forChange(url);
    prefetcher.add(lookup);
    return lookup;
  }

  /**
   * Makes some of the changes that another writer has handed to a {@linkplain #serve served} store,
   * and says whether there may be more. A call takes some milliseconds. Before it starts on a
   * writer's changes, it commits.
   */
  public boolean takeChanges() throws IOException {
    return intake.step();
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

  /**
   * Commits, and then forgets for good the keys first seen before a time. Returns their number.
   * Other threads may add and commit meanwhile, and a key that they add again stays.
   */
  public long expire(Instant before) throws IOException {
    return remove(olderThan(before), null);
  }

  /**
   * Like {@link #expire(Instant)}, and writes each expired key as a line. The keys are forgotten
   * only once the stream has been flushed.
   */
  public long expire(Instant before, OutputStream out) throws IOException {
    return remove(olderThan(before), out);
  }

  /** Commits, and then forgets the keys that a named batch has added. Returns their number. */
  public long forgetBatch(String batch) throws IOException {
    return remove(ofBatch(batch), null);
  }

  /**
   * Commits, and then adds all keys of another store in one more commit. Of two times, the earlier
   * wins, or the later if this store has an age. A new store takes on the other's age. Returns how
   * many keys were new.
   *
   * @throws UsageException if the other store has other rules
   */
  public long merge(SeenStore other) throws IOException {
    synchronized (oneScan) {
      storage.lock();
      checkMerge(other);
      if (!exists() && maxAge().isEmpty()) {
        other.maxAge().ifPresent(this::setMaxAge);
      }
      return maintenance.merge(other.storage, wasNew);
    }
  }

  /**
   * Like {@link #merge(SeenStore)}, for the lines that {@link #export} wrote with their times. This
   * store's rules are applied to their keys.
   *
   * @param name what messages call the stream
   */
  public long merge(InputStream lines, String name) throws IOException {
    synchronized (oneScan) {
      return maintenance.merge(new KeyLines(lines, name));
    }
  }

  /** Fails as {@link #merge} would if another store's rules are not this one's. */
  public void checkMerge(SeenStore other) {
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
  public void export(OutputStream out, Instant since, boolean times) throws IOException {
    export(out, olderThan(since).negate(), times);
  }

  /** The same for the keys that a named batch has added. Returns how many it has written. */
  public long exportBatch(String batch, OutputStream out, Instant since, boolean times)
      throws IOException {
    return export(out, ofBatch(batch).and(olderThan(since).negate()), times);
  }

  /** The named batches whose keys are committed, oldest first. It reads all keys. */
  public List<Batch> batches() throws IOException {
    Map<String, LongSummaryStatistics> times = new TreeMap<>();
    scan(
        (key, stamp) ->
            times
                .computeIfAbsent(stamp.batch(), name -> new LongSummaryStatistics())
                .accept(stamp.time()));
    times.remove("");
    return times.entrySet().stream()
        .map(
            batch ->
                new Batch(
                    batch.getKey(),
                    batch.getValue().getCount(),
                    Instant.ofEpochMilli(batch.getValue().getMin())))
        .sorted(Comparator.comparing(Batch::time))
        .toList();
  }

  /** Reads all that is committed, and returns the number of keys. Throws if anything is damaged. */
  public long verify() throws IOException {
    synchronized (oneScan) {
      storage.verifyFiles();
      return scan((key, stamp) -> {});
    }
  }

  /** Describes what is committed. */
  public Info info() throws IOException {
    long keys = storage.keys().count();
    Settings settings = storage.settings();
    return new Info(
        keys,
        storage.folder().bytes(),
        settings.rules(),
        settings.unicodeVersion(),
        settings.format());
  }

  /** Drops what is not committed, and lets the next writer in. */
  @Override
  public void close() throws IOException {
    synchronized (oneScan) {
      synchronized (this) {
        IOUtils.close(prefetcher, intake, pending::close);
      }
    }
  }

  private Lookup forChange(byte[] url) throws IOException {
    // The lock comes first, since the run that had it may have made the store with other rules.
    storage.lock();
    return new Lookup(pending, key(url));
  }

  private long remove(Predicate<Stamp> isUnwanted, @Nullable OutputStream out) throws IOException {
    synchronized (oneScan) {
      return maintenance.remove(isUnwanted, out);
    }
  }

  private long export(OutputStream out, Predicate<Stamp> isWanted, boolean times)
      throws IOException {
    OutputStream lines = KeyLines.buffered(out);
    LongAdder written = new LongAdder();
    scan(
        (key, stamp) -> {
          if (isWanted.test(stamp)) {
            KeyLines.write(key, times ? stamp : null, lines);
            written.increment();
          }
        });
    lines.flush();
    return written.sum();
  }

  private long scan(Scan.Visitor visitor) throws IOException {
    synchronized (oneScan) {
      return Scan.all(storage, visitor);
    }
  }

  private static Predicate<Stamp> olderThan(Instant time) {
    long bound = time.toEpochMilli();
    return stamp -> stamp.time() < bound;
  }

  private static Predicate<Stamp> ofBatch(String batch) {
    byte[] name = checkName(batch).getBytes(UTF_8);
    return stamp -> stamp.isOf(name);
  }

  private static String checkName(String batch) {
    if (batch.isBlank() || batch.getBytes(UTF_8).length > Stamp.LONGEST_BATCH_NAME) {
      throw new UsageException(
          "--batch needs a name, of up to " + Stamp.LONGEST_BATCH_NAME + " bytes");
    }
    return batch;
  }
}
