package org.urlonce.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Size;
import org.urlonce.UrlRules;

/** A store as a job sees it. */
final class RunHistory implements History {
  /** What the job's keys are for. */
  enum Purpose {
    REMEMBER,
    LOOK,
    FORGET
  }

  private final Storage storage;
  private final Database database;
  private final Purpose purpose;

  /** Those that the job was given. */
  private final UrlRules rules;

  private @Nullable Transaction transaction;

  /** That of the transaction's keys, with the time of its first. A pipe may be idle until then. */
  private Stamp stamp = Stamp.of(0, "");

  RunHistory(Storage storage, Database database, Purpose purpose) {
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
  public boolean forgets() {
    return purpose == Purpose.FORGET;
  }

  @Override
  public UrlRules rules() {
    return rules;
  }

  @Override
  public History notes() throws IOException {
    return new RunHistory(storage, storage.newNotes(), Purpose.REMEMBER);
  }

  @Override
  public Size memory() {
    return Tuning.MEMORY;
  }

  /**
   * A run that forgets commits only at its end, and not in batches. Its input may come from a
   * process that holds the store's lock, and waiting for that midway would block both.
   */
  @Override
  public boolean remembers() {
    return purpose == Purpose.REMEMBER;
  }

  @Override
  public synchronized void begin() throws IOException {
    transaction = null;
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
    Changes changes = purpose == Purpose.LOOK ? null : transaction().openRange();
    if (purpose == Purpose.LOOK) {
      storage.refresh();
    }
    storage.checkRules(rules);
    Cursor cursor = new Cursor(database);
    return new Range() {
      @Override
      public boolean add(byte[] bytes, int from, int to) throws IOException {
        boolean isNew = cursor.find(bytes, from, to) == null;
        if (changes != null && isNew == remembers()) {
          changes.put(bytes, from, to, isNew ? stamp : null, isNew ? 1 : -1);
        }
        return isNew && purpose != Purpose.FORGET;
      }

      @Override
      public long firstSeen(byte[] bytes, int from, int to) throws IOException {
        Stamp found = cursor.find(bytes, from, to);
        return found == null ? -1 : found.time();
      }

      @Override
      public void close() throws IOException {
        IOUtils.close(cursor, changes);
      }
    };
  }

  @Override
  public void prepare() throws IOException {
    if (purpose != Purpose.LOOK) {
      database.prepare(transaction());
    }
  }

  @Override
  public synchronized void commit() throws IOException {
    if (purpose != Purpose.LOOK) {
      database.commit(transaction());
      transaction = null;
    }
  }

  private synchronized Transaction transaction() throws IOException {
    if (transaction == null) {
      transaction = database.begin();
      stamp = Stamp.of(System.currentTimeMillis(), "");
    }
    return transaction;
  }
}
