package org.urlonce.store;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Logger;
import org.rocksdb.Options;
import org.urlonce.Size;

/** RocksDB's options, and the native objects that they refer to. */
final class Tuning implements AutoCloseable {
  /** The library's code, the cache, the table of writes, and the files being built or compacted. */
  static final Size MEMORY = Size.mebibytes(88);

  private static final int CACHE_BYTES = 16 << 20;

  /** Small upper levels, so that a small batch never waits long for its compaction. */
  private static final int LEVEL_BYTES = 8 << 20;

  private final LRUCache cache = new LRUCache(CACHE_BYTES, 2);
  private final BloomFilter filter = new BloomFilter(10);
  private final CompressionOptions compression = new CompressionOptions().setLevel(1);
  private final Logger silence =
      new Logger(InfoLogLevel.NUM_INFO_LOG_LEVELS) {
        @Override
        protected void log(InfoLogLevel level, String message) {}
      };

  final Options options =
      new Options()
          .setLogger(silence)
          .setTableFormatConfig(
              new BlockBasedTableConfig()
                  .setFormatVersion(6)
                  .setBlockSize(16 << 10)
                  .setBlockCache(cache)
                  .setCacheIndexAndFilterBlocks(true)
                  .setFilterPolicy(filter))
          .setCompressionType(CompressionType.ZSTD_COMPRESSION)
          .setCompressionOptions(compression)
          .setWriteBufferSize(LEVEL_BYTES)
          .setMaxBytesForLevelBase(LEVEL_BYTES)
          .setTargetFileSizeBase(LEVEL_BYTES)
          .setLevelCompactionDynamicLevelBytes(true)
          .setLevel0FileNumCompactionTrigger(2)
          .setMaxFileOpeningThreads(2)
          .setAllowFAllocate(false)
          .setStatsDumpPeriodSec(0)
          .setStatsPersistPeriodSec(0);

  @Override
  public void close() {
    options.close();
    silence.close();
    compression.close();
    filter.close();
    cache.close();
  }
}
