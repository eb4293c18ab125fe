package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;

/**
 * Reads a database's entries, one at a time or in their order.
 *
 * <p>A reader takes no lock and keeps few files open, so a writer may remove a file that the reader
 * needs. It then reopens the store, and goes on in the store's current state.
 */
final class EntryReader implements Closeable {
  /** A read that fails this often at one entry has met damage, however busy the writer is. */
  private static final int MOST_FAILURES = 50;

  private final Database database;
  private Keys keys;
  private boolean wasReopened;
  private @Nullable RocksIterator iterator;
  private byte[] name = {};

  EntryReader(Database database) throws IOException {
    this.database = database;
    this.keys = database.retain();
  }

  /** Whether {@link #value} and {@link #next} may be called. */
  boolean isPlaced() {
    return iterator != null;
  }

  /** Whether nothing was ever committed. There may be no database to read then. */
  boolean isEmpty() {
    return keys.commits() == 0;
  }

  boolean wasReopened() {
    return wasReopened;
  }

  /** The value of an entry, or null. This does not move the reader. */
  byte @Nullable [] get(byte[] wanted) throws IOException {
    for (int failures = 1; ; failures++) {
      try {
        return keys.get(wanted);
      } catch (UrlOnceException e) {
        recover(e, failures);
      }
    }
  }

  /** The name of the current entry: empty at first, and {@link Entry#COUNTERS} after all keys. */
  byte[] name() {
    return name;
  }

  byte[] value() {
    byte[] value = requireNonNull(iterator).value();
    Heap.note(value);
    return value;
  }

  /** Moves to the first entry from a name on. All moves see the store as the first one did. */
  void seek(byte[] first) throws IOException {
    for (int failures = 1; ; failures++) {
      try {
        iterator = iterator != null ? iterator : keys.iterator();
        iterator.seek(first);
        name = keys.nameAt(iterator);
        return;
      } catch (UrlOnceException e) {
        recover(e, failures);
      }
    }
  }

  void next() throws IOException {
    try {
      requireNonNull(iterator).next();
      name = keys.nameAt(iterator);
    } catch (UrlOnceException e) {
      recover(e, 1);
      seek(Arrays.copyOf(name, name.length + 1));
    }
  }

  @Override
  public void close() throws IOException {
    rewind();
    keys.close();
  }

  private void rewind() {
    if (iterator != null) {
      iterator.close();
      iterator = null;
    }
  }

  private void recover(UrlOnceException failure, int failures) throws IOException {
    if (failures == MOST_FAILURES) {
      throw failure;
    }
    rewind();
    Keys failed = keys;
    keys = database.retainAfter(failed, failure);
    failed.close();
    wasReopened = true;
  }
}
