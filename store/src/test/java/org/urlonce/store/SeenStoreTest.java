package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDB;
import org.urlonce.History;
import org.urlonce.Ignore;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.settings.StoreHooks;

@Timeout(120)
class SeenStoreTest {
  private static final UrlRules FRAGMENT = UrlRules.BYTES.ignoring(Ignore.FRAGMENT);

  @TempDir Path folder;

  /** Batches small and large, sparse and dense, with the calls for one URL in between. */
  @Test
  void itBehavesAsASet() throws IOException {
    Random random = new Random(1);
    Set<String> model = new TreeSet<>();
    for (int size : List.of(50, 150_000, 3000, 20_000, 150_000, 0, 100_000, 20)) {
      List<String> urls =
          random.ints(size, 0, 300_000).mapToObj(n -> "https://example.com/" + n).toList();
      try (SeenStore store = SeenStore.open(folder)) {
        if (size == 100_000) {
          assertThat(run(store.forgetting(), urls)).isEmpty();
          urls.forEach(model::remove);
        } else {
          List<String> fresh = urls.stream().filter(model::add).toList();
          assertThat(run(store.dryRun(), urls)).isEqualTo(fresh);
          assertThat(run(store.history(), urls)).isEqualTo(fresh);
        }
        for (int i = 0; i < 300; i++) {
          String url = "https://example.com/" + random.nextInt(40);
          boolean adds = random.nextBoolean();
          assertThat(adds ? store.add(url) : store.forget(url))
              .isEqualTo(adds ? model.add(url) : model.remove(url));
        }
        store.commit();
        store.add("never committed");
      }
      assertThat(export(folder)).isEqualTo(List.copyOf(model));
    }
  }

  /**
   * At level 0 each file would be open in every read, and a large batch has more files than may be
   * open at once.
   */
  @Test
  void aLargeBatchAfterASmallOneLeavesNoFileAtLevelZero() throws Exception {
    for (int size : List.of(150_000, 10, 150_001)) {
      try (SeenStore store = SeenStore.open(folder)) {
        run(store.history(), IntStream.range(0, size).mapToObj(n -> n + "/" + size).toList());
      }
    }
    try (RocksDB keys = RocksDB.openReadOnly(folder.resolve("keys").toString())) {
      assertThat(keys.getProperty("rocksdb.num-files-at-level0")).isEqualTo("0");
    }
    assertThat(export(folder)).hasSize(300_011);
  }

  @Test
  void ofThreadsThatAddOneUrlJustOneHearsThatItIsNew() throws Exception {
    List<String> urls = IntStream.range(0, 2000).mapToObj(Integer::toString).toList();
    List<String> fresh = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (SeenStore store = SeenStore.open(folder)) {
      Callable<List<String>> crawler =
          () -> {
            List<String> added = new ArrayList<>();
            for (int from = 0; from < urls.size(); from += 200) {
              added.addAll(store.addAll(urls.subList(from, from + 200)));
              store.commit();
            }
            return added;
          };
      for (Future<List<String>> added : threads.invokeAll(Collections.nCopies(4, crawler))) {
        fresh.addAll(added.get());
      }
    } finally {
      threads.shutdown();
    }
    assertThat(fresh).containsExactlyInAnyOrderElementsOf(urls);
  }

  @Test
  void itKeepsItsRulesAndItsOwnTrackingList() throws IOException {
    UrlRules older = new UrlRules(true, Set.of(Ignore.TRACKING), Set.of("a,b=é"), List.of("old_*"));
    add(older, "http://a/?old_id=1");
    try (SeenStore store =
        SeenStore.open(
            folder,
            UrlRules.BYTES.ignoring(Ignore.TRACKING).ignoringParam("a,b=é"),
            Listener.SILENT)) {
      assertThat(store.rules()).isEqualTo(older);
      assertThat(run(store.history(), List.of("HTTP://a?old_x", "http://a/?utm_source=x")))
          .containsExactly("http://a/?utm_source=x");
    }
    assertThatThrownBy(() -> SeenStore.open(folder, FRAGMENT, Listener.SILENT))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("--ignore tracking");
  }

  @Test
  void keysExpireByWhenTheyWereFirstSeen() throws Exception {
    add(FRAGMENT, "old");
    Thread.sleep(5);
    Instant between = Instant.now();
    add(FRAGMENT, "old", "new");
    try (SeenStore store = SeenStore.open(folder)) {
      assertThat(store.expire(between)).isEqualTo(1);
    }
    assertThat(export(folder)).containsExactly("new");
  }

  @Test
  void aMergeKeepsTheEarlierTimeAndTimesCanBeAskedFor() throws Exception {
    Path other = folder.resolve("other \uD83D\uDE80");
    Files.createDirectories(other.resolve("lost+found"));
    try (SeenStore own = SeenStore.open(folder.resolve("own"), FRAGMENT, Listener.SILENT);
        SeenStore theirs = SeenStore.open(other, FRAGMENT, Listener.SILENT)) {
      List<String> many = IntStream.range(0, 100_000).mapToObj(n -> "http://a/" + n).toList();
      run(own.history(), List.of("http://a/1"));
      Thread.sleep(5);
      run(theirs.history(), many);
      Thread.sleep(5);
      Instant late = Instant.now();
      run(own.history(), List.of("http://a/2", "mine"));
      Optional<Instant> first = own.firstSeen("http://a/1#x");
      assertThat(own.merge(theirs)).isEqualTo(99_998);
      assertThat(own.verify()).isEqualTo(100_001);
      assertThat(own.firstSeen("http://a/1")).isPresent().isEqualTo(first);
      assertThat(own.firstSeen("http://a/2")).isEqualTo(theirs.firstSeen("http://a/2"));
      assertThat(own.firstSeen("http://b/")).isEmpty();
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      own.export(out, late.minusMillis(1), true);
      assertThat(out.toString(UTF_8)).matches("mine\t20\\d\\d-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z\n");
      assertThatThrownBy(
              () -> own.expire(late, new org.apache.commons.io.output.BrokenOutputStream()))
          .isInstanceOf(IOException.class);
      assertThat(own.info().keys()).isEqualTo(100_001);
      try (SeenStore plain = SeenStore.open(folder.resolve("plain"))) {
        assertThatThrownBy(() -> plain.merge(own))
            .isInstanceOf(UsageException.class)
            .hasMessageContaining("--ignore fragment");
      }
    }
  }

  @Test
  void aHandleThatIsOlderThanTheStoreTakesOnItsRules() throws IOException {
    try (SeenStore early = SeenStore.inspect(folder, null, Listener.SILENT)) {
      assertThat(early.contains("http://a/#x")).isFalse();
      History stale = early.history();
      add(FRAGMENT, "http://a/");
      assertThat(early.add("http://a/#x")).isFalse();
      assertThatThrownBy(() -> run(stale, List.of("http://a/#y")))
          .hasMessageContaining("--ignore fragment");
    }
  }

  @Test
  void aFolderThatIsNoStoreOrIsNewerIsRefusedUntouched() throws IOException {
    Files.writeString(folder.resolve("photo.jpg"), "x");
    assertRefusedUntouched("not a urlonce store");
    Files.writeString(folder.resolve(Settings.FILE), "format=4\nwho knows\n");
    assertRefusedUntouched("format 4");
  }

  @ParameterizedTest
  @CsvSource({
    ".sst, flip",
    ".sst, cut",
    ".sst, remove",
    "MANIFEST, flip",
    "MANIFEST, cut",
    "CURRENT, remove",
    ".properties, flip",
    ".properties, remove"
  })
  void aDamagedStoreIsRefusedUntouched(String name, String damage) throws IOException {
    add(FRAGMENT, "a", "b");
    Path file =
        contents().keySet().stream()
            .filter(path -> path.getFileName().toString().contains(name))
            .findFirst()
            .orElseThrow();
    byte[] bytes = Files.readAllBytes(file);
    bytes[12] ^= damage.equals("flip") ? (byte) 1 : (byte) 0;
    Files.write(file, Arrays.copyOf(bytes, damage.equals("cut") ? bytes.length / 2 : bytes.length));
    if (damage.equals("remove")) {
      Files.delete(file);
    }
    assertRefusedUntouched("damaged");
  }

  /** The fixture was made by the first release, and must never be regenerated. */
  @Test
  void aStoreOfFormatOneOpens() throws IOException {
    FileUtils.copyDirectory(new File("src/test/stores/format-1"), folder.toFile());
    try (SeenStore store = SeenStore.open(folder)) {
      assertThat(store.rules().toString())
          .isEqualTo("--ignore fragment,tracking --ignore-param session*");
      assertThat(
              run(
                  store.history(),
                  List.of("https://example.com/about?session=1#x", "https://example.com/new")))
          .containsExactly("https://example.com/new");
      assertThat(store.expire(Instant.parse("2026-01-01T00:00:00Z"))).isZero();
    }
    assertThat(export(folder))
        .containsExactly(
            "https://example.com/",
            "https://example.com/about",
            "https://example.com/new",
            "https://example.org/news?id=7");
  }

  /**
   * The fixture was made by the first release from exactly these URLs. The current rules would give
   * them different keys.
   */
  @Test
  void aStoreOfFormatOneKnowsEveryUrlInItAlthoughTheRulesHaveChanged() throws IOException {
    FileUtils.copyDirectory(new File("src/test/stores/format-1-old-rules"), folder.toFile());
    List<String> urls =
        List.of(
            "https://example.com/a?mkt_tok=1",
            "https://example.com/b?gad_campaignid=2",
            "Example.com/c",
            "/d?utm_source=x",
            "https://example.com/e?x=1");
    UrlRules asTypedThen =
        UrlRules.BYTES
            .ignoring(Ignore.TRACKING, Ignore.SCHEME)
            .ignoringParam("x")
            .ignoringParam("y");
    for (UrlRules rules : Arrays.asList(null, asTypedThen, null)) {
      try (SeenStore store = SeenStore.open(folder, rules, Listener.SILENT)) {
        assertThat(run(store.history(), urls)).isEmpty();
        assertThat(store.addAll(urls)).isEmpty();
        store.add("https://example.com/new");
        store.commit();
        assertThat(store.info().format()).isEqualTo(1);
      }
    }
  }

  private void assertRefusedUntouched(String cause) throws IOException {
    Map<Path, String> before = contents();
    assertThatThrownBy(() -> add(null, "a", "c"))
        .isInstanceOf(UrlOnceException.class)
        .hasMessageContainingAll(folder.toString(), cause);
    assertThatThrownBy(() -> export(folder)).hasMessageContaining(cause);
    assertThat(contents()).isEqualTo(before);
  }

  private Path log() throws IOException {
    return contents().keySet().stream()
        .filter(path -> path.toString().endsWith(".log"))
        .findFirst()
        .orElseThrow();
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (File file : FileUtils.listFiles(folder.toFile(), null, true)) {
      contents.put(file.toPath(), Files.readString(file.toPath(), ISO_8859_1));
    }
    return contents;
  }

  private void add(UrlRules rules, String... urls) throws IOException {
    try (SeenStore store = SeenStore.open(folder, rules, Listener.SILENT)) {
      run(store.history(), List.of(urls));
    }
  }

  static List<String> run(History history, List<String> urls) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Input input =
        Input.stream("urls", new ByteArrayInputStream(String.join("\n", urls).getBytes(UTF_8)));
    UrlOnce.run(
        Job.builder()
            .input(input)
            .seen(history)
            .memory(Size.mebibytes(120))
            .output(Output.stream("out", out))
            .build());
    return out.toString(UTF_8).lines().toList();
  }

  static List<String> export(Path directory) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (SeenStore store = SeenStore.inspect(directory, null, Listener.SILENT)) {
      store.export(out);
      assertThat(store.verify()).isEqualTo(out.toString(UTF_8).lines().count());
    }
    return out.toString(UTF_8).lines().toList();
  }

  @Test
  void anImportTakesTheStoresRulesAndTheEarliestTimeAndIsWholeOrAbsent() throws IOException {
    Random random = new Random(1);
    Map<String, Integer> model = new TreeMap<>();
    StringBuilder lines =
        new StringBuilder("\r\nline%0Aend\tpart\t1970-01-01T00:00:00Z\tescaped\r\n");
    for (int i = 0; i < 100_000; i++) {
      String url = "https://example.com/" + random.nextInt(60_000);
      int time = random.nextInt(1000);
      model.merge(url, time, Math::min);
      lines.append(url + "#" + i + "\t" + StoreHooks.timeText(time) + "\n");
    }
    model.put("line%0Aend\tpart", 0);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (SeenStore store = SeenStore.open(folder, FRAGMENT, Listener.SILENT)) {
      store.add("https://example.com/1");
      store.commit();
      assertThatThrownBy(() -> store.merge(IOUtils.toInputStream(lines + "no time", UTF_8), "in"))
          .hasMessageStartingWith("in:100003: ");
      assertThat(store.size()).isEqualTo(1);
      store.merge(IOUtils.toInputStream(lines, UTF_8), "in");
      assertThat(store.contains("line\nend\tpart")).isTrue();
      store.export(out, Instant.EPOCH, true);
    }
    assertThat(out.toString(UTF_8).lines().toList())
        .isEqualTo(
            model.keySet().stream()
                .map(
                    key ->
                        key
                            + "\t"
                            + StoreHooks.timeText(model.get(key))
                            + (key.contains("%") ? "\tescaped" : ""))
                .toList());
  }

  @Test
  void damageIsFoundInAnyPartOfATableFile() throws IOException {
    add(
        null,
        IntStream.range(0, 30_000)
            .mapToObj(n -> "https://example.com/" + n)
            .toArray(String[]::new));
    Path file =
        contents().keySet().stream()
            .filter(path -> path.toString().endsWith(".sst"))
            .findFirst()
            .orElseThrow();
    byte[] sound = Files.readAllBytes(file);
    for (int part = 1; part < 30; part++) {
      byte[] damaged = sound.clone();
      damaged[sound.length * part / 30] ^= 1;
      Files.write(file, damaged);
      try (SeenStore store = SeenStore.inspect(folder, null, Listener.SILENT)) {
        assertThatThrownBy(store::verify).as("part %d", part).hasMessageContaining("damaged");
      }
    }
  }

  @Test
  void aTornLogCostsOnlyTheLastCommitAndIsFoundByACheck() throws IOException {
    try (SeenStore store = SeenStore.hold(folder, null, Listener.SILENT, "a test", Tuning.MEMORY)) {
      for (String url : List.of("a", "b")) {
        store.add(url);
        store.commit();
      }
    }
    // Pretend that the power cut came before the settings recorded the second commit.
    Settings.read(folder).withCommits(1).write(new org.urlonce.disk.Disk(), folder);
    Path log = log();
    byte[] bytes = Files.readAllBytes(log);
    bytes[bytes.length - 1] ^= 1;
    Files.write(log, bytes);
    try (SeenStore store = SeenStore.inspect(folder, null, Listener.SILENT)) {
      assertThatThrownBy(store::verify).hasMessageContaining("damaged");
      assertThat(run(store.history(), List.of("a", "b"))).containsExactly("b");
    }
    assertThat(export(folder)).containsExactly("a", "b");
  }

  @Test
  void aHoldersLogIsMissedIfItIsLost() throws IOException {
    try (SeenStore store = SeenStore.hold(folder, null, Listener.SILENT, "a test", Tuning.MEMORY)) {
      store.add("a");
      store.commit();
    }
    Files.delete(log());
    assertRefusedUntouched("damaged");
  }

  @Test
  void aWarmStoreKnowsItsOldKeysAndThoseOfAnyLaterCommit() throws IOException {
    IntFunction<List<String>> urls =
        part -> IntStream.range(0, 80_000).mapToObj(n -> n + "/" + part).toList();
    add(null, urls.apply(0).toArray(new String[0]));
    add(null, "in a small file");
    try (SeenStore store =
        SeenStore.hold(folder, null, Listener.SILENT, "a test", Size.mebibytes(97))) {
      store.warmUp();
      run(store.history(), urls.apply(1));
      assertThat(store.addAll(urls.apply(2))).hasSize(80_000);
      store.commit();
      for (int part = 0; part < 3; part++) {
        assertThat(store.addAll(urls.apply(part))).isEmpty();
      }
      assertThat(store.add("in a small file")).isFalse();
    }
  }
}
