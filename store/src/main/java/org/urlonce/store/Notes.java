package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;

/** A database for one run's notes. It lies among the store's staged files, and goes with those. */
final class Notes implements Database, Closeable {
  private final Storage storage;
  private final Keys keys;

  Notes(Storage storage, Keys keys) {
    this.storage = storage;
    this.keys = keys;
  }

  @Override
  public Keys retain() {
    return keys.retain();
  }

  @Override
  public Transaction begin() throws IOException {
    return storage.begin();
  }

  @Override
  public void commit(Transaction transaction) throws IOException {
    if (!transaction.isEmpty()) {
      keys.commit(transaction);
    }
  }

  @Override
  public void close() throws IOException {
    keys.close();
  }
}
