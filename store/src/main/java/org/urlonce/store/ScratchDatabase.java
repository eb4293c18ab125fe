package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A scratch database for one run. It lies among the run's work in progress, and is deleted with
 * that.
 */
final class ScratchDatabase implements Database, Closeable {
  private final Storage storage;
  private @Nullable Keys keys;

  ScratchDatabase(Storage storage) {
    this.storage = storage;
  }

  @Override
  public Keys retain() throws IOException {
    return keys().retain();
  }

  @Override
  public Age age() {
    return Age.NONE;
  }

  @Override
  public Transaction begin() throws IOException {
    return new LocalTransaction(
        this, storage.newTableFiles(true), NewKeyFilter.NONE, age(), keys().commits());
  }

  @Override
  public void commit(LocalTransaction transaction) throws IOException {
    if (!transaction.isEmpty()) {
      keys().commit(transaction);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(keys);
  }

  /** The database is made at its first use, since making it needs the store's lock. */
  private synchronized Keys keys() throws IOException {
    keys = keys != null ? keys : storage.openScratch();
    return keys;
  }
}
