package org.urlonce.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactionOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LevelMetaData;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SstFileMetaData;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.urlonce.UrlOnceException;

/**
 * The committed keys, in RocksDB. It stays open until all that have retained it have closed it.
 *
 * <pre>
 * "k" key -> when it was first seen, in milliseconds since 1970 (8 bytes, highest first)
 * "n"     -> the number of keys, and the number of commits (8 bytes each)
 * </pre>
 */
final class Keys implements Closeable {
  static final byte[] COUNTERS = {'n'};

  /** The time of a key that is not there. */
  static final long ABSENT = -1;

  static final byte PREFIX = 'k';

  /** How it is opened. */
  enum Mode {
    READ,
    WRITE,
    CREATE,
    /** A new database that need not outlast the process. */
    SCRATCH
  }

  private final Path store;
  private final @Nullable RocksDB database;
  private final Mode mode;
  private final AtomicInteger users = new AtomicInteger(1);
  private long count;
  private long commits;

  private Keys(Path store, @Nullable RocksDB database, Mode mode) {
    this.store = store;
    this.database = database;
    this.mode = mode;
  }

  /** The keys of a store that is yet to be made. */
  static Keys none(Path store) {
    return new Keys(store, null, Mode.READ);
  }

  /** Opens the database in a folder of a store. */
  static Keys open(Path store, Tuning tuning, String folder, Mode mode) throws IOException {
    Options options =
        tuning.options.setCreateIfMissing(mode == Mode.CREATE || mode == Mode.SCRATCH);
    String path = tuning.nativeName(store.resolve(folder));
    RocksDB database = null;
    try {
      database =
          mode == Mode.READ ? RocksDB.openReadOnly(options, path) : RocksDB.open(options, path);
      ByteBuffer counters =
          ByteBuffer.wrap(requireNonNullElse(database.get(COUNTERS), new byte[2 * Long.BYTES]));
      Keys keys = new Keys(store, database, mode);
      keys.count = counters.getLong();
      keys.commits = counters.getLong();
      return keys;
    } catch (RocksDBException e) {
      if (database != null) {
        database.close();
      }
      throw explain(store, e);
    }
  }

  /** A key as the database has it. */
  static byte[] stored(byte[] key, int from, int to) {
    byte[] stored = new byte[1 + to - from];
    stored[0] = PREFIX;
    System.arraycopy(key, from, stored, 1, to - from);
    return LongKeys.note(stored);
  }

  /** The key that the database has so, or null if that is none. */
  static byte @Nullable [] bare(byte[] stored) {
    return stored[0] == PREFIX ? Arrays.copyOfRange(stored, 1, stored.length) : null;
  }

  static UrlOnceException explain(Path store, RocksDBException cause) {
    Status status = cause.getStatus();
    String message = String.valueOf(cause.getMessage());
    boolean system =
        (status != null
                && status.getCode() == Status.Code.IOError
                && !message.contains("No such file"))
            || message.contains("Too many open files");
    return system
        ? new UrlOnceException(store + ": " + message, cause)
        : Storage.damaged(store, message);
  }

  Keys retain() {
    users.incrementAndGet();
    return this;
  }

  boolean isWritable() {
    return mode != Mode.READ;
  }

  long count() {
    return count;
  }

  long commits() {
    return commits;
  }

  /** When a key was first seen, or {@link #ABSENT}. */
  long firstSeen(byte[] stored) throws IOException {
    byte[] time = new byte[Long.BYTES];
    try {
      return database == null || database.get(stored, time) == RocksDB.NOT_FOUND
          ? ABSENT
          : ByteBuffer.wrap(time).getLong();
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /**
   * A cursor over the stored keys, of which there must be some. It checks the checksum of each
   * block.
   */
  RocksIterator iterator() {
    // Counting this thread's work for RocksDB's statistics would slow each step.
    requireNonNull(database).setPerfLevel(PerfLevel.DISABLE);
    try (ReadOptions once = new ReadOptions().setFillCache(false)) {
      return database.newIterator(once);
    }
  }

  /** The key at a cursor. The counters come after every key, so they stand for the end. */
  byte[] keyAt(RocksIterator iterator) throws IOException {
    if (iterator.isValid()) {
      return LongKeys.note(iterator.key());
    }
    try {
      iterator.status();
      return COUNTERS;
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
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
            WriteOptions logged =
                new WriteOptions()
                    .setSync(mode != Mode.SCRATCH)
                    .setDisableWAL(mode == Mode.SCRATCH)) {
          transaction.addTo(batch, counters);
          database.write(logged, batch);
        }
      } else {
        List<String> files = transaction.toFiles(counters);
        makeRoomForRun(database, files.stream().mapToLong(file -> new File(file).length()).sum());
        try (IngestExternalFileOptions linked =
            new IngestExternalFileOptions().setMoveFiles(true)) {
          database.ingestExternalFile(files, linked);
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
    if (users.decrementAndGet() > 0) {
      return;
    }
    try (database) {
      if (database != null && (mode == Mode.WRITE || mode == Mode.CREATE)) {
        settle(database);
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /**
   * Files that are taken in go above all that they overlap. At level 0 each would be a sorted run
   * of its own, and open in every read and merge. So levels 0 and 1 are emptied first. Young runs
   * that are far smaller than the new one are merged with them, or it would soon be written again
   * for their sake.
   */
  private static void makeRoomForRun(RocksDB database, long runBytes)
      throws RocksDBException, InterruptedIOException {
    settle(database);
    List<LevelMetaData> levels = database.getColumnFamilyMetaData().levels();
    int target = 2;
    while (target + 1 < levels.size() && levels.get(target + 1).size() <= runBytes / 4) {
      target++;
    }
    List<LevelMetaData> young =
        levels.subList(0, target + 1).stream().filter(level -> level.size() > 0).toList();
    if (young.isEmpty() || (young.size() == 1 && young.get(0).level() > 1)) {
      return;
    }
    List<String> files =
        young.stream()
            .flatMap(level -> level.files().stream())
            .map(SstFileMetaData::fileName)
            .toList();
    try (CompactionOptions options =
        new CompactionOptions()
            .setCompression(CompressionType.DISABLE_COMPRESSION_OPTION)
            .setOutputFileSizeLimit(Tuning.FILE_BYTES)) {
      database.compactFiles(options, files, target, 0, null);
    }
  }

  /** Runs are short, so if they did not wait for compactions, none would ever finish. */
  private static void settle(RocksDB database) throws RocksDBException, InterruptedIOException {
    try (FlushOptions wait = new FlushOptions().setWaitForFlush(true)) {
      database.flush(wait);
    }
    // A compaction may be pending for ever, if RocksDB finds no runs that suit each other.
    for (int idle = 0;
        idle < 3 && database.getLongProperty("rocksdb.background-errors") == 0;
        Waiting.sleep(3)) {
      boolean running = database.getLongProperty("rocksdb.num-running-compactions") > 0;
      if (!running && database.getLongProperty("rocksdb.compaction-pending") == 0) {
        return;
      }
      idle = running ? 0 : idle + 1;
    }
  }
}
