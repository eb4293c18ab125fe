package org.urlonce.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.CompactionJobInfo;
import org.rocksdb.FlushJobInfo;
import org.rocksdb.RocksDB;
import org.urlonce.Listener;
import org.urlonce.disk.Disk;

@Timeout(120)
class CompactionTest {
  /** More than the 36 sorted runs at which RocksDB stops all writes. */
  private static final int RUNS = 45;

  @TempDir Path folder;

  /** Keeps the first compaction from going on, as if it had a huge store to rewrite. */
  private static final class LongCompaction extends AbstractEventListener {
    final CompletableFuture<Boolean> endedByTest = new CompletableFuture<>();
    final AtomicInteger begun = new AtomicInteger();
    final AtomicInteger flushes = new AtomicInteger();

    LongCompaction() {
      super(EnabledEventCallback.ON_COMPACTION_BEGIN, EnabledEventCallback.ON_FLUSH_COMPLETED);
    }

    @Override
    public void onCompactionBegin(RocksDB database, CompactionJobInfo job) {
      if (begun.incrementAndGet() == 1) {
        endedByTest.completeOnTimeout(false, 60, TimeUnit.SECONDS).join();
      }
    }

    @Override
    public void onFlushCompleted(RocksDB database, FlushJobInfo job) {
      flushes.incrementAndGet();
    }
  }

  @Test
  @Tag("long")
  void aHeldStoreGoesOnCommittingDuringALongCompaction() throws IOException {
    NativeLibrary.load();
    String tail = "/".repeat(10_000);
    try (LongCompaction compaction = new LongCompaction();
        SeenStore store =
            new SeenStore(
                new Storage(
                    folder,
                    null,
                    Listener.SILENT,
                    new Holder("a server", true),
                    Tuning.MEMORY,
                    new FileHooks(new Disk(), List.of(compaction))))) {
      long added = 0;
      while (compaction.flushes.get() < RUNS) {
        for (int i = 0; i < 50; i++) {
          store.add(added++ + tail);
        }
        store.commit();
      }
      compaction.endedByTest.complete(true);

      assertThat(compaction.endedByTest).isCompletedWithValue(true);
      assertThat(compaction.begun).hasValueGreaterThan(1);
      assertThat(store.verify()).isEqualTo(added);
    }
  }
}
