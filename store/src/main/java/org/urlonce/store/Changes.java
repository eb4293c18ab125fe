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

  /** Adds a key that is not in the store, or removes one that is. */
  void add(byte[] key, int from, int to, boolean present) throws IOException {
    put(key, from, to, present ? transaction.now() : Keys.ABSENT, present ? 1 : -1);
  }

  /** Gives a key a time, by which the store gains so many keys. */
  void put(byte[] key, int from, int to, long firstSeen, int gained) throws IOException {
    growth += gained;
    if (file == null && transaction.mayHold(to - from)) {
      held.add(new Transaction.Change(Keys.stored(key, from, to), firstSeen));
      return;
    }
    if (file == null || file.keyBytes() > LARGEST_FILE) {
      closeFile();
      file = transaction.newFile();
      file.addAll(held);
      held.clear();
    }
    file.add(key, from, to, firstSeen);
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
