package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.urlonce.UrlOnceException;

/**
 * The committed keys, in RocksDB.
 *
 * <pre>
 * "k" key -> when it was first seen, in milliseconds since 1970 (8 bytes, highest first)
 * "n"     -> the number of keys, and the number of commits (8 bytes each)
 * </pre>
 */
final class Keys implements Closeable {
  static final byte[] COUNTERS = {'n'};
  private static final byte PREFIX = 'k';

  private final Path store;

  private final @Nullable RocksDB database;
  private final boolean writable;
  private long count;
  private long commits;

  /** Is shown one key after another. */
  interface Visitor {
    void visit(byte[] key, long firstSeen) throws IOException;
  }

  private Keys(Path store, RocksDB database, boolean writable) throws RocksDBException {
    this.store = store;
    this.database = database;
    this.writable = writable;
    try {
      byte[] counters = database.get(COUNTERS);
      count = counters == null ? 0 : ByteBuffer.wrap(counters).getLong(0);
      commits = counters == null ? 0 : ByteBuffer.wrap(counters).getLong(Long.BYTES);
    } catch (RocksDBException e) {
      database.close();
      throw e;
    }
  }

  private Keys(Path store) {
    this.store = store;
    this.database = null;
    this.writable = false;
  }

  /** The keys of a store that is yet to be made. */
  static Keys none(Path store) {
    return new Keys(store);
  }

  static Keys read(Path store, Tuning tuning, Path path, long leastCommits) throws IOException {
    try {
      Keys keys =
          new Keys(
              store,
              RocksDB.openReadOnly(tuning.options.setCreateIfMissing(false), path.toString()),
              false);
      if (keys.commits < leastCommits) {
        keys.close();
        throw Storage.damaged(store, "its last commits are missing");
      }
      return keys;
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  static Keys write(Path store, Tuning tuning, Path path, boolean create) throws IOException {
    try {
      return new Keys(
          store, RocksDB.open(tuning.options.setCreateIfMissing(create), path.toString()), true);
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /** A key as the database has it. */
  static byte[] stored(byte[] key, int from, int to) {
    byte[] stored = new byte[1 + to - from];
    stored[0] = PREFIX;
    System.arraycopy(key, from, stored, 1, to - from);
    return stored;
  }

  static UrlOnceException explain(Path store, RocksDBException cause) {
    Status status = cause.getStatus();
    String message = String.valueOf(cause.getMessage());
    boolean system =
        status != null
            && status.getCode() == Status.Code.IOError
            && !message.contains("No such file");
    return system
        ? new UrlOnceException(store + ": " + message, cause)
        : Storage.damaged(store, message);
  }

  boolean isWritable() {
    return writable;
  }

  long count() {
    return count;
  }

  long commits() {
    return commits;
  }

  boolean contains(byte[] stored) throws IOException {
    try {
      return database != null && database.get(stored, new byte[0]) != RocksDB.NOT_FOUND;
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /** A cursor over the stored keys. There must be some. */
  RocksIterator iterator() {
    return requireNonNull(database).newIterator();
  }

  /** Fails if an iterator has ended because of damage, and not at the last key. */
  void check(RocksIterator iterator) throws IOException {
    try {
      iterator.status();
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  void forEach(Visitor visitor) throws IOException {
    if (database == null) {
      return;
    }
    try (ReadOptions once = new ReadOptions().setFillCache(false);
        RocksIterator iterator = database.newIterator(once)) {
      for (iterator.seekToFirst(); iterator.isValid(); iterator.next()) {
        if (Thread.currentThread().isInterrupted()) {
          throw Waiting.cancelled();
        }
        byte[] stored = iterator.key();
        if (stored[0] == PREFIX) {
          visitor.visit(
              Arrays.copyOfRange(stored, 1, stored.length),
              ByteBuffer.wrap(iterator.value()).getLong());
        }
      }
      check(iterator);
    }
  }

  long verify() throws IOException {
    try {
      if (database != null) {
        database.verifyChecksum();
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
    long[] found = {0};
    forEach((key, firstSeen) -> found[0]++);
    if (found[0] != count) {
      throw Storage.damaged(store, "it has " + found[0] + " keys where it should have " + count);
    }
    return count;
  }

  /** Either way, RocksDB makes all of the changes durable or none. */
  void commit(Transaction transaction) throws IOException {
    RocksDB database = requireNonNull(this.database);
    byte[] counters =
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(count + transaction.growth())
            .putLong(commits + 1)
            .array();
    try {
      if (transaction.isSmall()) {
        try (WriteBatch batch = new WriteBatch();
            WriteOptions durable = new WriteOptions().setSync(true)) {
          transaction.addTo(batch, counters);
          database.write(durable, batch);
        }
      } else {
        try (IngestExternalFileOptions linked =
            new IngestExternalFileOptions().setMoveFiles(true)) {
          database.ingestExternalFile(transaction.toFiles(counters), linked);
        }
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
    count += transaction.growth();
    commits++;
  }

  @Override
  public void close() throws IOException {
    try (database) {
      if (writable && database != null) {
        settle(database);
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /** Runs are short, so if they did not wait for compactions, none would ever finish. */
  private static void settle(RocksDB database) throws RocksDBException, InterruptedIOException {
    try (FlushOptions wait = new FlushOptions().setWaitForFlush(true)) {
      database.flush(wait);
    }
    while (database.getLongProperty("rocksdb.background-errors") == 0
        && database.getLongProperty("rocksdb.compaction-pending")
                + database.getLongProperty("rocksdb.num-running-compactions")
            > 0) {
      Waiting.sleep(5);
    }
  }
}
