package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.store.SeenStoreTest.export;
import static org.urlonce.store.SeenStoreTest.run;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Listener;

/** A store's age, and its batches. */
@Timeout(120)
class AgeTest {
  private static final Duration MONTH = Duration.ofDays(30);
  private static final String OLD = "old\t2020-01-01T00:00:00.000Z\n";

  @TempDir Path folder;

  @Test
  void everyUserOfTheStoreTakesAnOldKeyAsNewUntilTheAgeIsTakenAway() throws IOException {
    fill(folder, OLD + "young\t" + Instant.now());
    try (SeenStore trial = SeenStore.inspect(folder, null, Listener.SILENT)) {
      trial.setMaxAge(MONTH);
      assertThat(run(trial.dryRun(), List.of("old", "young"))).containsExactly("old");
    }
    try (SeenStore reader = SeenStore.inspect(folder, null, Listener.SILENT)) {
      assertThat(reader.firstSeen("old")).isPresent();
      try (SeenStore store = SeenStore.open(folder)) {
        store.setMaxAge(MONTH);
        store.commit();
        assertThat(store.info().format()).isEqualTo(3);
      }
      assertThat(reader.firstSeen("old")).isEmpty();
      assertThat(reader.contains("old")).isFalse();
    }
    assertThat(export(folder)).containsExactly("old", "young");
    try (SeenStore store = SeenStore.open(folder)) {
      assertThat(run(store.history(), List.of("old", "young"))).containsExactly("old");
      assertThat(run(store.history(), List.of("old", "young"))).isEmpty();
      store.clearMaxAge();
      store.commit();
      assertThat(store.info().format()).isEqualTo(1);
      assertThat(store.verify()).isEqualTo(2);
    }
  }

  @Test
  void aMergeCopiesTheAgeIntoANewStoreWhichThenKeepsTheLaterTime() throws IOException {
    fill(folder.resolve("a"), OLD);
    try (SeenStore aged = SeenStore.open(folder.resolve("a"));
        SeenStore copy = SeenStore.open(folder.resolve("b"))) {
      aged.setMaxAge(MONTH);
      aged.commit();
      copy.merge(aged);
      copy.merge(IOUtils.toInputStream(OLD + "old\t" + Instant.now() + "\n" + OLD, UTF_8), "in");
      copy.merge(aged);
    }
    try (SeenStore copy = SeenStore.open(folder.resolve("b"))) {
      assertThat(copy.maxAge()).contains(MONTH);
      assertThat(copy.contains("old")).isTrue();
    }
  }

  @Test
  void aTimeInTheFutureIsRefused() {
    assertThatThrownBy(() -> fill(folder, OLD + "a\t" + Instant.now().plus(MONTH)))
        .hasMessage("in:2: its time is in the future");
  }

  @Test
  void aBatchIsListedShownAndTakenBack() throws IOException {
    try (SeenStore store = SeenStore.open(folder)) {
      run(store.history(), List.of("a"));
      run(store.history("a September"), List.of("a", "b"));
      run(store.history("an October"), List.of("b", "c", "d"));
      assertThat(store.batches())
          .map(batch -> batch.name() + " " + batch.keys())
          .containsExactly("a September 1", "an October 2");
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      store.exportBatch("an October", out, Instant.EPOCH, false);
      assertThat(out.toString(UTF_8)).isEqualTo("c\nd\n");
      assertThat(store.forgetBatch("an October")).isEqualTo(2);
      assertThat(store.forgetBatch("an")).isZero();
    }
    assertThat(export(folder)).containsExactly("a", "b");
  }

  /** The stream adds from another thread, and waits for it, while the old keys are written. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysAreAddedWhileOthersExpireAndThoseStay(boolean commits) throws IOException {
    fill(folder, IntStream.range(0, 9000).mapToObj(n -> n + OLD).collect(Collectors.joining()));
    try (SeenStore store = SeenStore.open(folder)) {
      store.setMaxAge(MONTH);
      IORunnable crawler =
          () -> {
            assertThat(store.addAll(List.of("7old", "new"))).hasSize(2);
            store.forget("8old");
            if (commits) {
              store.commit();
            }
          };
      ByteArrayOutputStream printed =
          new ByteArrayOutputStream() {
            @Override
            public void flush() {
              CompletableFuture.runAsync(crawler.asRunnable()).join();
            }
          };
      assertThat(store.expire(Instant.now().minus(MONTH), printed))
          .isEqualTo(commits ? 8998 : 9000);
      assertThat(printed.toString(UTF_8)).hasLineCount(9000);
      assertThat(store.size()).isEqualTo(2);
      store.commit();
    }
    assertThat(export(folder)).containsExactly("7old", "new");
  }

  static void fill(Path directory, String lines) throws IOException {
    try (SeenStore store = SeenStore.open(directory)) {
      store.merge(IOUtils.toInputStream(lines, UTF_8), "in");
    }
  }
}
