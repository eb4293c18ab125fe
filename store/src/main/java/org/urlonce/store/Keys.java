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
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactionOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LevelMetaData;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SstFileMetaData;
import org.rocksdb.SstFileReader;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;

/**
 * The committed keys, in RocksDB. The database stays open until every user that has retained it has
 * closed it. See {@link Entry} for what it holds.
 */
final class Keys implements Closeable {

  /** The entry {@link Entry#COUNTERS}. */
  record Counters(long keys, long commits) {
    static Counters of(byte @Nullable [] entry) {
      ByteBuffer numbers = ByteBuffer.wrap(requireNonNullElse(entry, new byte[2 * Long.BYTES]));
      return new Counters(numbers.getLong(), numbers.getLong());
    }

    Entry entry() {
      return new Entry(
          Entry.COUNTERS,
          ByteBuffer.allocate(2 * Long.BYTES).putLong(keys).putLong(commits).array());
    }
  }

  /** How the database is opened. */
  enum Mode {
    /** For reading, by the holder of the store's lock. */
    READ,
    /** For reading, while another process may be writing. */
    FOLLOW,
    WRITE,
    /**
     * For writing, by a process such as the server. It runs long enough for compactions to finish
     * and must be able to stop at once, so closing does not wait for them.
     */
    LIVE,
    CREATE,
    /** A new database that need not outlast the process. */
    SCRATCH
  }

  /** The options of reads. They are a class of their own, since they need the native library. */
  private static final class Reads {
    /**
     * Only one lookup in so many puts its blocks in the cache. Indexes and popular blocks still get
     * there soon, and blocks that are read once seldom push them out.
     */
    static final int CACHED_LOOKUPS = 8;

    static final ReadOptions CACHING = new ReadOptions();
    static final ReadOptions PASSING = new ReadOptions().setFillCache(false);

    static ReadOptions forLookup() {
      return ThreadLocalRandom.current().nextInt(CACHED_LOOKUPS) == 0 ? CACHING : PASSING;
    }
  }

  private final Path store;
  private final @Nullable RocksDB database;
  private final Mode mode;
  private final AtomicInteger users = new AtomicInteger(1);
  private volatile Counters counters = Counters.of(null);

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
    // One job flushes and one compacts. RocksDB stops all writes at 36 sorted runs, so a live store
    // has a third job, which merges new runs during a long compaction.
    options.setMaxBackgroundJobs(mode == Mode.LIVE ? 3 : 2);
    String path = tuning.nativeName(store.resolve(folder));
    RocksDB database = null;
    try {
      // A follower (RocksDB's secondary) would write only an info log to its own folder. Our
      // options have a logger, so it writes nothing.
      database =
          switch (mode) {
            case READ -> RocksDB.openReadOnly(options, path);
            case FOLLOW -> RocksDB.openAsSecondary(options, path, path);
            default -> RocksDB.open(options, path);
          };
      Keys keys = new Keys(store, database, mode);
      keys.counters = Counters.of(database.get(Entry.COUNTERS));
      return keys;
    } catch (RocksDBException e) {
      if (database != null) {
        database.close();
      }
      throw explain(store, e);
    }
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
    return mode != Mode.READ && mode != Mode.FOLLOW;
  }

  long count() {
    return counters.keys();
  }

  long commits() {
    return counters.commits();
  }

  /** The value of an entry, or null if there is none. */
  byte @Nullable [] get(byte[] name) throws IOException {
    try {
      byte[] value = database == null ? null : database.get(Reads.forLookup(), name);
      if (value != null) {
        Heap.note(value);
      }
      return value;
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /** Cuts the short keys into ranges of about a table file each. */
  List<byte[]> rangeStarts() {
    return Stream.concat(
            Stream.of(new byte[] {Entry.KEY}),
            requireNonNull(database).getLiveFilesMetaData().stream()
                .map(LiveFileMetaData::smallestKey)
                .filter(key -> key[0] == Entry.KEY))
        .sorted(Arrays::compareUnsigned)
        .toList();
  }

  /** Checks each block of each table file, also the filters and indexes that a walk passes over. */
  void verifyFiles(Tuning tuning) throws IOException {
    for (LiveFileMetaData table :
        database == null ? List.<LiveFileMetaData>of() : database.getLiveFilesMetaData()) {
      File file = new File(table.path(), table.fileName());
      try (SstFileReader reader = new SstFileReader(tuning.options)) {
        reader.open(file.getPath());
        reader.verifyChecksum();
      } catch (RocksDBException e) {
        // A writer's compaction may have removed the file, which is no damage.
        if (file.exists()) {
          throw explain(store, e);
        }
      }
    }
  }

  /** An iterator over the entries, which checks each block's checksum. The database must exist. */
  RocksIterator iterator() {
    // Counting this thread's work for RocksDB's statistics would slow each step.
    requireNonNull(database).setPerfLevel(PerfLevel.DISABLE);
    return database.newIterator(Reads.PASSING);
  }

  /** The name at an iterator, or that of the counters at the end, since it follows every key. */
  byte[] nameAt(RocksIterator iterator) throws IOException {
    if (iterator.isValid()) {
      byte[] key = iterator.key();
      Heap.note(key);
      return key;
    }
    try {
      iterator.status();
      return Entry.COUNTERS;
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /**
   * Commits a small transaction through the log, and a large one as table files. Either way,
   * RocksDB makes all of the changes durable or none.
   */
  void commit(LocalTransaction transaction) throws IOException {
    RocksDB database = requireNonNull(this.database);
    Counters next = new Counters(count() + transaction.growth(), commits() + 1);
    try {
      if (transaction.isSmall()) {
        try (WriteBatch batch = new WriteBatch();
            WriteOptions logged =
                new WriteOptions()
                    .setSync(mode != Mode.SCRATCH)
                    .setDisableWAL(mode == Mode.SCRATCH)) {
          transaction.forEach(next.entry(), entry -> add(entry, batch));
          database.write(logged, batch);
        }
      } else {
        List<String> files = transaction.toFiles(next.entry());
        makeRoomForRun(database, files.stream().mapToLong(file -> new File(file).length()).sum());
        try (IngestExternalFileOptions linked =
            new IngestExternalFileOptions().setMoveFiles(true)) {
          database.ingestExternalFile(files, linked);
        }
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
    counters = next;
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

  private void add(Entry entry, WriteBatch batch) throws UrlOnceException {
    try {
      if (entry.value() != null) {
        batch.put(entry.name(), entry.value());
      } else {
        batch.delete(entry.name());
      }
    } catch (RocksDBException e) {
      throw explain(store, e);
    }
  }

  /**
   * Compacts the top levels before a large commit. RocksDB puts ingested files above all files that
   * they overlap. At level 0 each file would be a sorted run of its own, and be open in every read
   * and compaction, so levels 0 and 1 are emptied first. Recent sorted runs that are far smaller
   * than the new one are merged in the same compaction. Otherwise the new run would soon be
   * rewritten just to merge them.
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

  /**
   * Flushes, and waits for compactions. A run of the command is short, so if it did not wait, no
   * compaction would ever finish.
   */
  private static void settle(RocksDB database) throws RocksDBException, InterruptedIOException {
    try (FlushOptions wait = new FlushOptions().setWaitForFlush(true)) {
      database.flush(wait);
    }
    // A compaction may stay pending for ever, if RocksDB finds no sorted runs worth merging.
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
