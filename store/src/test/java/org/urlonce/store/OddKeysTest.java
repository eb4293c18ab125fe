package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.urlonce.store.SeenStoreTest.export;
import static org.urlonce.store.SeenStoreTest.run;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;
import org.urlonce.Ignore;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UrlOnce;
import org.urlonce.UrlRules;

/** Keys that are long, or that a line cannot hold as they are. */
@Timeout(120)
class OddKeysTest {
  private static final String LONG =
      "https://example.com/" + "x".repeat(Entry.LONGEST_SHORT_KEY - 24);

  @TempDir Path folder;

  /** The lengths lie on both sides of the limit, and the larger batches outgrow every buffer. */
  @Test
  void longKeysAreASetInByteOrderAmongTheShortOnes() throws Exception {
    Random random = new Random(1);
    Set<String> model = new TreeSet<>();
    Path directory = folder.resolve("store");
    for (int size : List.of(20, 6000, 300, 5000)) {
      List<String> urls = random.ints(size, 0, 40_000).mapToObj(n -> LONG + n).toList();
      try (SeenStore store = SeenStore.open(directory)) {
        assertThat(run(store.history(), urls)).isEqualTo(urls.stream().filter(model::add).toList());
        run(store.forgetting(), urls.subList(0, size / 9));
        urls.subList(0, size / 9).forEach(model::remove);
        for (String url : urls.subList(0, 10)) {
          assertThat(store.add(url)).isEqualTo(model.add(url));
        }
        store.commit();
      }
    }
    try (SeenStore store = SeenStore.inspect(directory, null, Listener.SILENT);
        SeenStore copy = SeenStore.open(folder.resolve("copy"))) {
      assertThat(copy.merge(store)).isEqualTo(model.size());
      assertThat(copy.info().format()).isEqualTo(3);
    }
    assertThat(export(folder.resolve("copy"))).isEqualTo(List.copyOf(model));
    try (RocksDB database = RocksDB.openReadOnly(directory.resolve("keys").toString());
        RocksIterator entries = database.newIterator()) {
      for (entries.seekToFirst(); entries.isValid(); entries.next()) {
        assertThat(entries.key()).hasSizeLessThan(Entry.LONGEST_SHORT_KEY + 2);
      }
    }
  }

  /** The fixtures were made by the first release of each format, and must never be made again. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aStoreOfAnEarlierReleaseOpensWithItsLongKeysTimesAndBatches(int format) throws IOException {
    FileUtils.copyDirectory(new File("src/test/stores/format-" + format), folder.toFile());
    String kept = "https://example.com/" + "a".repeat(3000);
    String forgotten = "https://example.com/" + "b".repeat(3000);
    try (SeenStore store = SeenStore.open(folder)) {
      assertThat(store.info().format()).isEqualTo(format);
      assertThat(store.rules().toString()).isEqualTo("--ignore fragment");
      assertThat(store.maxAge().map(Duration::toDays).orElse(0L))
          .isEqualTo(format == 3 ? 99_999 : 0);
      assertThat(store.firstSeen("https://example.com/old"))
          .contains(Instant.parse("2020-02-03T04:05:06Z"));
      assertThat(store.batches())
          .map(batch -> batch.name() + batch.keys())
          .containsExactly("first2");
      assertThat(store.add(kept + "#top")).isFalse();
      assertThat(store.forget(forgotten)).isTrue();
      store.commit();
      assertThat(store.contains(forgotten)).isFalse();
      assertThat(store.info().format()).isEqualTo(format);
      assertThat(store.add(forgotten + "c")).isTrue();
      store.commit();
    }
    assertThat(export(folder)).containsExactly(kept, forgotten + "c", "https://example.com/old");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExportIsImportedUnchangedAndIsForgottenWhole(boolean hasRules) throws IOException {
    UrlRules rules = hasRules ? UrlRules.BYTES.ignoring(Ignore.values()) : UrlRules.BYTES;
    List<String> pieces =
        List.of(
            "https://a.example/",
            "HTTP://www.B.example",
            "\n",
            "\r",
            "\t",
            " ",
            "%0A",
            "%0D",
            "%25",
            "%",
            "\uFEFF",
            "é",
            "/",
            "?q=",
            "#",
            "x",
            "\tescaped");
    Random random = new Random(1);
    try (SeenStore store = SeenStore.open(folder.resolve("a"), rules, Listener.SILENT);
        SeenStore copy = SeenStore.open(folder.resolve("b"), rules, Listener.SILENT)) {
      for (int i = 0; i < 5000; i++) {
        store.add(
            random
                .ints(random.nextInt(6), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining()));
      }
      store.commit();
      copy.merge(new ByteArrayInputStream(text(store, true)), "in");
      assertThat(new String(text(copy, true), UTF_8).lines())
          .containsExactlyInAnyOrderElementsOf(
              new String(text(store, true), UTF_8).lines().toList());
      UrlOnce.run(
          Job.builder()
              .input(Input.stream("keys", new ByteArrayInputStream(text(store, false))))
              .seen(store.forgetting())
              .output(Output.stream("out", OutputStream.nullOutputStream()))
              .build());
      assertThat(new String(text(store, true), UTF_8)).isEmpty();
    }
  }

  private static byte[] text(SeenStore store, boolean times) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    store.export(out, Instant.EPOCH, times);
    return out.toByteArray();
  }
}
