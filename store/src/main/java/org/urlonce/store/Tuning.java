package org.urlonce.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactionOptionsUniversal;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.HyperClockCache;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Logger;
import org.rocksdb.Options;
import org.urlonce.Size;

/** RocksDB's options, and the native objects that they refer to. */
final class Tuning implements Closeable {
  /**
   * The usual memory of a store: RocksDB's code, the cache, the write buffers, and the files being
   * built or compacted.
   */
  static final Size MEMORY = Size.mebibytes(88);

  private static final int CACHE_BYTES = 16 << 20;

  private static final int WRITE_BUFFER_BYTES = 4 << 20;

  /**
   * A lookup of a known key unpacks one block. That takes 10 microseconds with these blocks and
   * LZ4, and 39 with 16 KiB and zstd, whose store is a third smaller.
   */
  static final int BLOCK_BYTES = 4 << 10;

  static final int FILE_BYTES = 8 << 20;

  /**
   * The number of sorted runs at which a compaction starts, since each run slows every lookup. A
   * run is merged with the younger ones unless it is four times their size. So a batch never causes
   * the whole store to be rewritten just because it touches every file, as it would with leveled
   * compaction.
   */
  private static final int SORTED_RUNS = 4;

  /**
   * The lowest limit on open files that RocksDB accepts. It keeps ten for files other than tables.
   */
  private static final int LEAST_OPEN_FILES = 20;

  private static final Pattern FILE_LIMIT = Pattern.compile("Max open files +(\\d{1,9}) ");

  private final Path store;
  private @Nullable Path alias;
  private final CompactionOptionsUniversal tiers =
      new CompactionOptionsUniversal().setSizeRatio(300);

  /** Threads read it without a lock. */
  private final HyperClockCache cache;

  private final BloomFilter filter = new BloomFilter(10);
  private final Logger silence =
      new Logger(InfoLogLevel.NUM_INFO_LOG_LEVELS) {
        @Override
        protected void log(InfoLogLevel level, String message) {}
      };

  final Options options;

  /** The same for a store's oldest sorted run, whose Bloom filters would never be read. */
  final Options unfiltered;

  /**
   * Makes the options. Memory beyond {@link #MEMORY} goes to the write buffers, a {@link
   * NewKeyFilter} and the cache.
   */
  Tuning(Path store, Size memory) throws IOException {
    this.store = store;
    // A reader loads the write buffers' contents too, so they cannot be much larger.
    long writeBuffer =
        WRITE_BUFFER_BYTES * (memory.bytes() > MEMORY.bytes() + CACHE_BYTES ? 2L : 1L);
    long extra = memory.bytes() - MEMORY.bytes() - 2 * (writeBuffer - WRITE_BUFFER_BYTES);
    cache =
        new HyperClockCache(
            CACHE_BYTES + (extra - filterBytes(memory)) * 7 / 8, BLOCK_BYTES, 0, false);
    options =
        countingIndexes()
            .setLogger(silence)
            .setTableFormatConfig(tables().setFilterPolicy(filter))
            // Most lookups that reach the oldest sorted run find their key there.
            .setOptimizeFiltersForHits(true)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setWriteBufferSize(writeBuffer)
            .setMemtableWholeKeyFiltering(true)
            .setMemtablePrefixBloomSizeRatio(0.02)
            .setTargetFileSizeBase(FILE_BYTES)
            .setCompactionStyle(CompactionStyle.UNIVERSAL)
            .setCompactionOptionsUniversal(tiers)
            .setLevel0FileNumCompactionTrigger(SORTED_RUNS)
            .setPeriodicCompactionSeconds(0)
            .setTtl(0)
            .setTableCacheNumshardbits(0)
            .setMaxFileOpeningThreads(2)
            .setAllowFAllocate(false)
            .setStatsDumpPeriodSec(0)
            .setStatsPersistPeriodSec(0);

    Path limits = Path.of("/proc/self/limits");
    Matcher limit = FILE_LIMIT.matcher(Files.exists(limits) ? Files.readString(limits) : "");
    // The database may use a quarter of the limit on open files. The rest is for a second database,
    // the JVM and temporary files.
    int share = limit.find() ? Integer.parseInt(limit.group(1)) / 4 : 64;
    options.setMaxOpenFiles(Math.max(LEAST_OPEN_FILES, Math.min(share, 500)));
    unfiltered = new Options(options).setTableFormatConfig(tables());
  }

  private BlockBasedTableConfig tables() {
    return new BlockBasedTableConfig()
        .setFormatVersion(6)
        .setBlockSize(BLOCK_BYTES)
        .setBlockCache(cache)
        .setCacheIndexAndFilterBlocks(true)
        // Indexes and filters are read in small parts, so that a lookup stays quick when they
        // outgrow the cache.
        .setIndexType(IndexType.kTwoLevelIndexSearch)
        .setPartitionFilters(true)
        .setMetadataBlockSize(BLOCK_BYTES)
        .setEnableIndexCompression(false)
        // URLs may share a long prefix, which the index then holds only once for every 4 blocks.
        .setIndexBlockRestartInterval(4)
        .setPinL0FilterAndIndexBlocksInCache(true)
        .setPinTopLevelIndexAndFilter(false);
  }

  /** The bytes for a {@link NewKeyFilter}. If there is little extra memory, it gets nearly all. */
  static int filterBytes(Size memory) {
    long extra = Math.max(0, memory.bytes() - MEMORY.bytes() - 2 * WRITE_BUFFER_BYTES);
    return (int) Math.min(1 << 30, Math.min(extra, 3 * CACHE_BYTES / 2 + extra / 4));
  }

  /**
   * The name to give RocksDB for a path in the store. JNI garbles characters outside Unicode's
   * basic plane, such as emoji, so a store with one in its path is reached through a symbolic link.
   */
  synchronized String nativeName(Path path) throws IOException {
    if (store.toString().chars().noneMatch(c -> Character.isSurrogate((char) c))) {
      return path.toString();
    } else if (alias == null) {
      alias =
          Files.createSymbolicLink(
              Files.createTempDirectory("urlonce").resolve("store"), store.toAbsolutePath());
    }
    return alias.resolve(store.relativize(path)).toString();
  }

  /**
   * Options under which a table file's index counts toward the file's size limit. The index is
   * built in memory, and may be most of the file.
   */
  private static Options countingIndexes() {
    Properties properties = new Properties();
    properties.setProperty("target_file_size_is_upper_bound", "true");
    try (DBOptions database = new DBOptions();
        ColumnFamilyOptions keys =
            ColumnFamilyOptions.getColumnFamilyOptionsFromProps(properties)) {
      return new Options(database, keys);
    }
  }

  @Override
  public void close() throws IOException {
    if (alias != null) {
      Files.deleteIfExists(alias);
      Files.deleteIfExists(requireNonNull(alias.getParent()));
    }
    unfiltered.close();
    options.close();
    tiers.close();
    silence.close();
    filter.close();
    cache.close();
  }
}
