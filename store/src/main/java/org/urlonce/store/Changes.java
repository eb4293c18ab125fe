package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One range of a transaction: changes to keys in rising order. */
final class Changes implements Closeable {
  /** A file's filter and index are built in memory. */
  private static final long LARGEST_FILE = 32 << 20;

  private final Transaction transaction;
  private final List<Transaction.Change> held = new ArrayList<>();
  private @Nullable TableFile file;
  private long growth;

  Changes(Transaction transaction) {
    this.transaction = transaction;
  }

  /** Gives a key a stamp, or with none removes it. By that the store gains so many keys. */
  void put(byte[] key, int from, int to, @Nullable Stamp stamp, int gained) throws IOException {
    growth += gained;
    transaction.filter.add(key, from, to);

    if (file == null && transaction.mayHold(to - from)) {
      held.add(new Transaction.Change(Keys.stored(key, from, to), stamp));
      return;
    }
    if (file == null || file.keyBytes() > LARGEST_FILE) {
      closeFile();
      file = transaction.newFile();
      file.addAll(held);
      held.clear();
    }
    file.add(key, from, to, stamp);
  }

  /** Adds a key unless the cursor finds it with a time that is no later. */
  void merge(byte[] key, Stamp stamp, Cursor own) throws IOException {
    Stamp old = own.find(key, 0, key.length);
    if (old == null || stamp.time() < old.time()) {
      put(key, 0, key.length, stamp, old == null ? 1 : 0);
    }
  }

  @Override
  public void close() throws IOException {
    closeFile();
    transaction.endRange(held, growth);
  }

  private void closeFile() throws IOException {
    TableFile open = file;
    file = null;
    IOUtils.close(open);
  }
}
