package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Size;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Slice;
import org.urlonce.settings.StoreHooks;

/** A store as a job sees it. */
final class RunHistory implements History, StoreHooks {
  /** What the job's keys are for. */
  enum Purpose {
    REMEMBER,
    LOOK,
    FORGET
  }

  private final Storage storage;
  private final Database database;
  private final Purpose purpose;
  private final byte[] batch;

  /** The key rules that the job was given. */
  private final UrlRules rules;

  private @Nullable Transaction transaction;

  /**
   * Digests of the keys that a named batch found in the store. {@code seen} covers all of them.
   * {@code seenByThen} leaves out the keys that were added after the newest one which an earlier
   * run of the job found.
   */
  private SeenKeys seen = new SeenKeys(Long.MAX_VALUE);

  private SeenKeys seenByThen = new SeenKeys(Long.MAX_VALUE);
  private @Nullable String earlier;

  private final AtomicBoolean addsKeys = new AtomicBoolean();

  /**
   * The stamp for the transaction's keys. Its time is taken when the first of them arrives, since a
   * pipe may be idle for long before that.
   */
  private Stamp stamp = Stamp.of(0);

  /** {@code batch} is the name of the run's batch, or empty if it has none. */
  RunHistory(Storage storage, Database database, Purpose purpose, String batch) {
    this.batch = batch.getBytes(UTF_8);
    this.storage = storage;
    this.database = database;
    this.rules = storage.settings().rules();
    this.purpose = purpose;
  }

  @Override
  public Optional<Path> directory() {
    return Optional.of(storage.directory());
  }

  @Override
  public Optional<Batch> batch() {
    return batch.length == 0 ? Optional.empty() : Optional.of(new Named());
  }

  @Override
  public boolean forgets() {
    return purpose == Purpose.FORGET;
  }

  @Override
  public UrlRules rules() {
    return rules;
  }

  @Override
  public History notes() throws IOException {
    return new RunHistory(storage, storage.newNotes(), Purpose.REMEMBER, "");
  }

  @Override
  public Size memory() {
    return Tuning.MEMORY;
  }

  /**
   * False for a run that forgets, so that it commits only at its end and not in batches. Its input
   * may come from a process that holds the store's lock, and waiting for the lock midway would
   * block both.
   */
  @Override
  public boolean remembers() {
    return purpose == Purpose.REMEMBER;
  }

  @Override
  public synchronized void begin() throws IOException {
    endTransaction();
    seen = new SeenKeys(Long.MAX_VALUE);
    seenByThen = new SeenKeys(Long.MAX_VALUE);
    earlier = null;
    addsKeys.set(false);
    if (purpose != Purpose.LOOK) {
      storage.checkWritable();
    }
  }

  @Override
  public boolean isReady() {
    try {
      return storage.tryLock();
    } catch (IOException e) {
      // The same failure comes again, and is reported, when the first range is opened.
      return true;
    }
  }

  @Override
  public Range openRange() throws IOException {
    Transaction.Range changes = purpose == Purpose.LOOK ? null : transaction().openRange();
    if (purpose == Purpose.LOOK) {
      storage.refresh();
    }
    storage.checkRules(rules);
    SeenKeys all = new SeenKeys(Long.MAX_VALUE);
    SeenKeys old = new SeenKeys(earlier == null ? -1 : SeenKeys.latestOf(earlier));
    Cursor cursor = new Cursor(database);
    Slice key = new Slice();
    Age age = database.age();
    long now = purpose == Purpose.LOOK ? System.currentTimeMillis() : stamp.time();
    return new Range() {
      private boolean hasChanges;

      @Override
      public boolean add(byte[] bytes, int from, int to) throws IOException {
        Stamp found = cursor.find(key.set(bytes, from, to));
        boolean isNew = !age.knows(found, now);
        if (changes != null && (isNew || forgets())) {
          changes.add(Change.to(key, forgets() ? null : stamp), found);
          hasChanges = true;
        }
        if (found == null || isNew || found.isOf(batch)) {
          return purpose != Purpose.FORGET;
        } else if (batch.length > 0) {
          all.add(bytes, from, to, found.time());
          old.add(bytes, from, to, found.time());
        }
        return false;
      }

      @Override
      public long firstSeen(byte[] bytes, int from, int to) throws IOException {
        Stamp found = cursor.find(key.set(bytes, from, to));
        return found != null && age.knows(found, now) ? found.time() : -1;
      }

      @Override
      public void close() throws IOException {
        addsKeys.compareAndSet(false, hasChanges);
        seen.addAll(all);
        seenByThen.addAll(old);
        IOUtils.close(cursor, changes);
      }
    };
  }

  @Override
  public void prepare() throws IOException {
    if (purpose != Purpose.LOOK) {
      transaction().prepare();
    }
  }

  @Override
  public synchronized void commit() throws IOException {
    if (purpose != Purpose.LOOK) {
      transaction().commit();
      endTransaction();
    }
  }

  private void endTransaction() throws IOException {
    Transaction ended = transaction;
    transaction = null;
    if (ended != null) {
      storage.unfinished().remove(ended);
      ended.close();
    }
  }

  private synchronized Transaction transaction() throws IOException {
    if (transaction == null) {
      transaction = database.begin();
      storage.unfinished().add(transaction);
      stamp = Stamp.of(System.currentTimeMillis(), batch);
    }
    return transaction;
  }

  private final class Named implements Batch {
    @Override
    public String name() {
      return new String(batch, UTF_8);
    }

    @Override
    public String seenKeys() {
      return seen.text();
    }

    @Override
    public void compareWith(String seenKeys) {
      earlier = seenKeys;
    }

    /** Keys that other runs have added since have later times, and do no harm. */
    @Override
    public boolean mayAddOtherKeys() throws IOException {
      return addsKeys.get() && !seen.text().equals(earlier) && !seenByThen.text().equals(earlier);
    }

    @Override
    public void markCommit(String token) throws IOException {
      transaction().mark(Entry.markOf(token));
    }

    @Override
    public boolean hasCommitted(String token) throws IOException {
      if (StoreLock.isServed(storage.directory())) {
        throw GuestTransaction.noResume(storage.directory());
      }
      return storage.keys().get(Entry.markOf(token)) != null;
    }
  }
}
