package org.urlonce.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.store.SeenStoreTest.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;
import org.urlonce.Listener;
import org.urlonce.disk.Disk;

/** The number of keys stays right, or can be put right. */
@Timeout(120)
class CountTest {
  @TempDir Path folder;

  @Test
  void aCommitThatIsDurableDoesNotFail() throws IOException {
    AtomicBoolean isFull = new AtomicBoolean();
    Disk disk =
        new Disk() {
          @Override
          public void rename(Path from, Path to) throws IOException {
            if (isFull.get()) {
              throw new IOException("No space left on device");
            }
            super.rename(from, to);
          }
        };
    List<String> notices = new ArrayList<>();
    try (SeenStore store =
        new SeenStore(
            new Storage(
                folder,
                null,
                noting(notices),
                new Holder("a test", false),
                Tuning.MEMORY,
                new FileHooks(disk, List.of())))) {
      store.commit();
      store.add("a");
      isFull.set(true);
      store.commit();
      store.commit();
    }
    assertThat(notices).singleElement().asString().contains("No space", "safe");
    assertThat(export(folder)).containsExactly("a");
  }

  @Test
  void rollingBackBesideChangesLeavesTheCountRight() throws IOException {
    try (SeenStore store = SeenStore.open(folder)) {
      AtomicBoolean ended = new AtomicBoolean();
      CompletableFuture<Void> undoing =
          CompletableFuture.runAsync(
              () -> {
                while (!ended.get()) {
                  store.rollBack();
                  LockSupport.parkNanos(1000);
                }
              });
      Random random = new Random(1);
      for (int i = 0; i < 100_000; i++) {
        String url = "" + random.nextInt(3);
        boolean unused = random.nextBoolean() ? store.add(url) : store.forget(url);
        if (i % 500 == 0) {
          store.commit();
        }
      }
      ended.set(true);
      undoing.join();
      store.commit();
      assertThat(store.verify()).isEqualTo(store.size());
    }
  }

  @Test
  void aMergeIntoANewStoreMendsAWrongCount() throws Exception {
    Path wrong = folder.resolve("wrong");
    AgeTest.fill(wrong, "a\t2020-01-01T00:00:00Z");
    AgeTest.fill(folder.resolve("old"), "b\t2020-01-01T00:00:00Z");
    try (RocksDB database = RocksDB.open(wrong.resolve("keys").toString())) {
      database.put(Entry.COUNTERS, new Keys.Counters(2, 9).entry().value());
    }
    List<String> notices = new ArrayList<>();
    try (SeenStore damaged = SeenStore.inspect(wrong, null, Listener.SILENT);
        SeenStore old = SeenStore.open(folder.resolve("old"));
        SeenStore fresh = SeenStore.open(folder.resolve("new"), null, noting(notices))) {
      assertThatThrownBy(damaged::verify).hasMessageContaining("seen merge");
      assertThatThrownBy(() -> old.merge(damaged)).hasMessageContaining("damaged");
      assertThat(fresh.merge(damaged)).isEqualTo(1);
    }
    assertThat(notices).singleElement().asString().contains("1 keys where it should have 2");
    assertThat(export(folder.resolve("new"))).containsExactly("a");
  }

  private static Listener noting(List<String> notices) {
    return new Listener() {
      @Override
      public void notice(String message) {
        notices.add(message);
      }
    };
  }
}
