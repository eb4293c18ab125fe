package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Engines;
import org.urlonce.History;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.disk.Disk;

/** Jobs under the name of a batch, which are stopped and run again. */
@Timeout(240)
class RetryTest {
  /** Real syncs would only slow the runs that nothing stops. */
  private static final FileHooks QUICK =
      new FileHooks(
          new Disk() {
            @Override
            public void sync(FileChannel file) {}
          },
          List.of());

  @TempDir Path folder;
  private Path work;

  @BeforeEach
  void makeFolders() throws IOException {
    work = Files.createDirectory(folder.toRealPath().resolve("work"));
    writeInputs(3, 1);
  }

  /**
   * A small batch makes its store, and goes through the log. A large one is taken in as table
   * files.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("long")
  void whereverAJobIsStoppedTheSameJobEndsAsOneWholeRunDoes(boolean isLarge) throws IOException {
    if (isLarge) {
      writeInputs(12, 200_000);
      assertThat(pipe("earlier", "old")).isEqualTo("old");
    }
    Set<String> before = keys();
    Crashes crashes;
    NativeLibrary.load();
    try (Crashes watched = new Crashes(work)) {
      crashes = watched;
      run(watched.seams());
    }
    Map<String, String> whole = result();
    Set<String> after = keys();
    assertThat(crashes.states).hasSizeGreaterThan(40);

    for (Map<String, String> state : crashes.states) {
      FileUtils.cleanDirectory(work.toFile());
      for (Map.Entry<String, String> entry : state.entrySet()) {
        if (entry.getKey().endsWith("/")) {
          Files.createDirectory(work.resolve(entry.getKey()));
        } else {
          Files.writeString(work.resolve(entry.getKey()), entry.getValue(), ISO_8859_1);
        }
      }
      String as = state.keySet().toString();
      boolean isCommitted = !keys().equals(before);
      assertThat(isCommitted || !state.containsKey("stats")).as(as).isTrue();
      assertThat(!isCommitted || result().equals(whole)).as(as).isTrue();

      assertThat(run(QUICK).kept()).as(as).isEqualTo(after.size() - before.size());
      assertThat(result().equals(whole) && keys().equals(after)).as(as).isTrue();
      assertThat(work.resolve("clean").toFile().list()).as(as).containsExactly("oct");
      assertThat(work.toFile().list())
          .as(as)
          .containsExactlyInAnyOrder("clean", "seen", "repeats", "stats");
    }
  }

  @Test
  void aBatchGivesTheSameUntilItsKeysAreRemovedAndAMergeKeepsThat() throws IOException {
    assertThat(pipe("sep", "a")).isEqualTo("a");
    assertThat(pipe("oct", "a b c b")).isEqualTo("b c");
    assertThat(pipe("nov", "c d")).isEqualTo("d");
    assertThat(pipe("oct", "a b c d")).isEqualTo("b c");
    try (SeenStore store = SeenStore.open(store());
        SeenStore copy = SeenStore.open(folder.resolve("copy"))) {
      store.forget("b");
      store.add("b");
      store.commit();
      assertThat(pipe(store.dryRun("oct"), "b c")).isEqualTo("c");
      copy.merge(store);
      assertThat(pipe(copy.dryRun("oct"), "a b c d")).isEqualTo("c");
      assertThat(pipe(copy.dryRun(), "a b c d")).isEmpty();
    }
  }

  @Test
  void aCommitIsOwedOnlyOnceAndNeverForKeysThatTheOutputLacks() throws IOException {
    pipe("sep", "old");
    FileUtils.copyDirectory(store().toFile(), folder.resolve("backup").toFile());
    run(QUICK);
    Set<String> after = keys();
    forget("old");
    run(QUICK);
    assertThat(keys()).hasSize(after.size() - 1);

    FileUtils.deleteDirectory(store().toFile());
    FileUtils.copyDirectory(folder.resolve("backup").toFile(), store().toFile());
    pipe("nov", "more 1x");
    run(QUICK);
    assertThat(keys()).containsAll(after);

    FileUtils.deleteDirectory(store().toFile());
    FileUtils.copyDirectory(folder.resolve("backup").toFile(), store().toFile());
    forget("old");
    pipe("nov", "other");
    assertThatThrownBy(() -> run(QUICK)).hasMessageContaining("might pick others");
    assertThat(keys()).containsExactly("other");
    assertThat(work.resolve("stats")).doesNotExist();
  }

  @Test
  void finishedFilesAreDroppedIfTheStoreKnowsOtherKeys() throws IOException {
    Disk failing =
        new Disk() {
          @Override
          public void rename(Path from, Path to) throws IOException {
            if (to.endsWith("oct")) {
              throw new IOException("Input/output error");
            }
            super.rename(from, to);
          }
        };
    pipe("aug", "first");
    FileUtils.copyDirectory(store().toFile(), folder.resolve("backup").toFile());
    pipe("sep", "old");
    assertThatThrownBy(() -> run(new FileHooks(failing, List.of())))
        .hasMessageContaining("Input/output");
    FileUtils.deleteDirectory(store().toFile());
    FileUtils.copyDirectory(folder.resolve("backup").toFile(), store().toFile());
    pipe("sep", "1x");
    run(QUICK);
    assertThat(work.resolve("clean/oct/0.txt")).hasContent("old\n0x\n2x\n3x");
  }

  private void writeInputs(int count, int length) throws IOException {
    for (int file = 0; file < 2; file++) {
      Path path = folder.resolve("in/" + "sub/".repeat(file) + file + ".txt");
      Files.createDirectories(path.getParent());
      Stream<String> urls =
          IntStream.range(file * count, (file + 1) * count + 1)
              .mapToObj(n -> n + "x".repeat(length));
      Files.write(path, Stream.concat(Stream.of("old"), urls).toList());
    }
  }

  private Totals run(FileHooks seams) throws IOException {
    try (SeenStore store =
        new SeenStore(
            new Storage(store(), null, Listener.SILENT, Holder.NONE, Tuning.MEMORY, seams))) {
      return Engines.run(
          Job.builder()
              .input(Input.file(folder.resolve("in")))
              .seen(store.history("oct"))
              .threads(1)
              .output(Output.directory(work.resolve("clean/oct")))
              .resume(true)
              .duplicates(work.resolve("repeats"))
              .stats(work.resolve("stats"))
              .build(),
          seams.disk());
    }
  }

  private Map<String, String> result() throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (String name : List.of("clean/oct/0.txt", "clean/oct/sub/1.txt", "repeats")) {
      files.put(
          name,
          Files.exists(work.resolve(name)) ? Files.readString(work.resolve(name)) : "missing");
    }
    return files;
  }

  private Set<String> keys() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (SeenStore store = SeenStore.inspect(store(), null, Listener.SILENT)) {
      store.export(out);
    }
    return out.toString(UTF_8).lines().collect(Collectors.toSet());
  }

  private void forget(String url) throws IOException {
    try (SeenStore store = SeenStore.open(store())) {
      store.forget(url);
      store.commit();
    }
  }

  private String pipe(String batch, String urls) throws IOException {
    try (SeenStore store = SeenStore.open(store())) {
      return pipe(store.history(batch), urls);
    }
  }

  private static String pipe(History history, String urls) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    UrlOnce.run(
        Job.builder()
            .input(Input.stream("urls", IOUtils.toInputStream(urls.replace(' ', '\n'), UTF_8)))
            .seen(history)
            .output(Output.stream("out", out))
            .build());
    return out.toString(UTF_8).replace('\n', ' ').strip();
  }

  private Path store() {
    return work.resolve("seen/store");
  }
}
