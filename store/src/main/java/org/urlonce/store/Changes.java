package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One range of a transaction: changes to keys in rising order. */
final class Changes implements Closeable {
  /** Limits the key bytes of a table file, because its filter and index are built in memory. */
  private static final long LARGEST_FILE = 32 << 20;

  private final Transaction transaction;
  private final List<Transaction.Change> held = new ArrayList<>();
  private @Nullable TableFile file;
  private long growth;

  Changes(Transaction transaction) {
    this.transaction = transaction;
  }

  /**
   * Sets a key's stamp, or removes the key if the stamp is null. {@code gained} is by how much this
   * changes the store's number of keys: 1, 0 or -1.
   */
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

  /** Sets a key's stamp, unless the cursor finds the key with the same time or an earlier one. */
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
