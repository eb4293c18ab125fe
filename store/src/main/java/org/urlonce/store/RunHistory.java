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
  private final Purpose purpose;
  private @Nullable Transaction transaction;

  RunHistory(Storage storage, Purpose purpose) {
    this.storage = storage;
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
    return storage.settings().rules();
  }

  @Override
  public Size memory() {
    return Tuning.MEMORY;
  }

  /**
   * Not when forgetting, which so never commits at a pause: the lock's holder may be feeding it.
   */
  @Override
  public boolean remembers() {
    return purpose == Purpose.REMEMBER;
  }

  @Override
  public synchronized void begin() {
    transaction = null;
  }

  @Override
  public Range openRange() throws IOException {
    Changes changes = purpose == Purpose.LOOK ? null : transaction().openRange();
    Lookup lookup = new Lookup(storage.keys());
    return new Range() {
      @Override
      public boolean add(byte[] bytes, int from, int to) throws IOException {
        boolean isNew = !lookup.contains(bytes, from, to);
        if (changes != null && isNew == remembers()) {
          changes.add(bytes, from, to, isNew);
        }
        return isNew && purpose != Purpose.FORGET;
      }

      @Override
      public void close() throws IOException {
        lookup.close();
        IOUtils.close(changes);
      }
    };
  }

  @Override
  public void prepare() throws IOException {
    if (purpose != Purpose.LOOK) {
      storage.prepare(transaction());
    }
  }

  @Override
  public synchronized void commit() throws IOException {
    if (purpose != Purpose.LOOK) {
      storage.commit(transaction());
      transaction = null;
    }
  }

  private synchronized Transaction transaction() throws IOException {
    if (transaction == null) {
      transaction = storage.begin();
    }
    return transaction;
  }
}
