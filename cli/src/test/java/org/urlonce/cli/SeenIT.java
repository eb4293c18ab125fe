package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores, used by real processes that wait for each other and are killed. */
@Timeout(240)
class SeenIT {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void makeShell() {
    shell = new Shell(folder);
  }

  /** A small batch is committed through the log, and a large one as table files. */
  @ParameterizedTest
  @ValueSource(ints = {2000, 80_000})
  @Tag("long")
  void aRunThatIsKilledAnywhereLosesNoUrlAndBringsNoneBack(int batch) throws Exception {
    Files.createDirectory(folder.resolve("tmp"));
    int rounds = 10;
    long duration = 0;
    for (int round = 0; round < rounds; round++) {
      List<String> fresh = urls(round * batch, (round + 1) * batch);
      Files.write(folder.resolve("in"), urls(Math.max(0, round - 1) * batch, (round + 1) * batch));
      long began = System.nanoTime();
      Process run = shell.start("--seen", "store", "-T", "tmp", "in", "-o", "first-" + round);
      // The first run is timed. The other runs are killed at later and later moments in the second
      // half of that time, which is when the commit happens.
      run.waitFor(
          round == 0 ? Long.MAX_VALUE : duration / 2 + duration * round / (2L * rounds - 4),
          TimeUnit.NANOSECONDS);
      run.destroyForcibly().waitFor();
      duration = round == 0 ? System.nanoTime() - began : duration;

      List<String> again = shell.output("urlonce --seen store in").lines().toList();
      Path first = folder.resolve("first-" + round);
      assertThat(again.isEmpty() ? Files.readAllLines(first) : again)
          .as("round %d", round)
          .isEqualTo(fresh);
    }
    assertThat(shell.output("urlonce seen verify store; urlonce seen info store"))
        .contains("keys: " + rounds * batch + "\n");
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  /**
   * A table file has two hard links only while RocksDB ingests it, which is the commit. So a run
   * that leaves such a file was killed during its commit.
   */
  @ParameterizedTest
  @CsvSource({
    "--seen s b -o /dev/null, 0, 300000",
    "seen merge s other, 0, 300000",
    "seen expire s --older-than 0s, 0, 0"
  })
  @Tag("long")
  void aKillInsideACommitLeavesAllOfItOrNone(String command, int from, int to) throws Exception {
    Files.write(folder.resolve("a"), urls(0, 150_000));
    Files.write(folder.resolve("b"), urls(100_000, 300_000));
    shell.output("urlonce --seen first a > /dev/null; urlonce --seen other b > /dev/null");
    List<String> before = urls(0, 150_000).stream().sorted().toList();
    List<String> after = urls(from, to).stream().sorted().toList();
    int inside = 0;
    for (int round = 0; round < 30 && inside < 2; round++) {
      shell.output("rm -rf s; cp -r first s");
      Process run = shell.start(command.split(" "));
      while (run.isAlive() && !isCommitting()) {
        Thread.onSpinWait();
      }
      LockSupport.parkNanos(inside * 300_000L);
      run.destroyForcibly().waitFor();
      inside += isCommitting() ? 1 : 0;
      List<String> kept = shell.output("urlonce seen export s").lines().toList();
      assertThat(kept.equals(before) || kept.equals(after))
          .as("%d keys in round %d", kept.size(), round)
          .isTrue();
    }
    assertThat(inside).isPositive();
    assertThat(shell.output("urlonce " + command + "; urlonce seen export s").lines())
        .isEqualTo(after);
  }

  @Test
  void onlyWhatTheReaderHasTakenIsCommittedOrForgotten() throws Exception {
    Shell.Result gone =
        shell.run(
            "seq 5 > in; urlonce --seen s in | (until read -t 0; do sleep 0.1; done; sleep 0.5)");
    assertThat(gone).isEqualTo(new Shell.Result(141, "", ""));
    assertThat(shell.output("urlonce --seen s in | (sleep 1.5; cat)")).hasLineCount(5);
    assertThat(
            shell
                .run(
                    "urlonce seen expire s --older-than 0s --print | (until read -t 0; do sleep 0.1; done)")
                .status())
        .isEqualTo(141);
    assertThat(shell.output("urlonce --seen s in")).isEmpty();
  }

  @Test
  void onlyTheOutputOfNewUrlsMustBeANewFile() throws Exception {
    for (String output : List.of("first", "second")) {
      shell.output("echo a | urlonce --seen s --stats stats -D repeats -o " + output);
    }
    assertThat(shell.output("cat first second")).isEqualTo("a\n");
    assertThat(shell.output("cat stats")).contains("\"kept\": 0");
    assertThat(shell.run("echo b | urlonce --seen s -o first").err()).contains("is not empty");
  }

  @Test
  void twoStoresDoNotShareAnOutput() throws Exception {
    Process first = shell.start("--seen", "one", "-o", "new");
    Shell.await(() -> Stream.of(folder.toFile().list()).anyMatch(name -> name.startsWith(".new")));
    assertThat(shell.run("echo b | urlonce --seen two -o new").err())
        .contains("another run is writing it");
    first.getOutputStream().write("a\n".getBytes(UTF_8));
    first.getOutputStream().close();
    assertThat(first.waitFor()).isZero();
    assertThat(shell.output("cat new; ls")).isEqualTo("a\nerr\nnew\none\n");
  }

  @Test
  void lookupsAreAnsweredLineByLineAndSeeWhatAStreamingWriterCommits() throws Exception {
    shell.output("echo old | urlonce --seen s > /dev/null");
    Process writer = shell.start("--seen", "s", "-o", "/dev/stdout");
    Process reader = shell.start("seen", "lookup", "s");
    BufferedReader answers = reader.inputReader(UTF_8);
    assertThat(ask(reader, "new", answers)).isEqualTo("new\t-");
    assertThat(ask(writer, "new", writer.inputReader(UTF_8))).isEqualTo("new");
    Shell.await(() -> ask(reader, "new", answers).endsWith("Z"));
    writer.getOutputStream().close();
    reader.getOutputStream().close();
    assertThat(writer.waitFor() + reader.waitFor()).isZero();
  }

  /** The writer keeps replacing table files while the readers need them. */
  @Test
  @Tag("long")
  void readersWorkBesideAWriterWithFewOpenFiles() throws Exception {
    String script =
        """
        ulimit -n 64
        seq 1000000 | sed 's/.*/&&&-&-&-&/' > in; urlonce -m 256M --seen s in > /dev/null
        for n in 1 2 3 4 5 6; do head -n 200000 in | sed "s/$/$n/" | urlonce --seen s -D d > /dev/null; done & writer=$!
        while kill -0 $writer 2> /dev/null; do urlonce seen verify s; urlonce seen info s > /dev/null; done; wait $writer
        urlonce seen merge copy s; urlonce seen info copy | grep keys:
        """;
    assertThat(shell.output(script)).isEqualTo("keys: 2200000\n");
  }

  @Test
  void aSecondWriterSaysThatItWaitsAndAPausingPipeIsCommitted() throws Exception {
    Process first = shell.start("--seen", "store");
    assertThat(ask(first, "a", first.inputReader(UTF_8))).isEqualTo("a");
    Shell.await(() -> shell.run("urlonce seen export store").out().equals("a\n"));
    Files.writeString(folder.resolve("in"), "a\nb\n");
    Process second = shell.start("--seen", "store", "in");
    Shell.await(() -> Files.readString(folder.resolve("err")).contains("waiting"));
    first.destroyForcibly();
    assertThat(second.getInputStream()).hasContent("b");
    assertThat(second.waitFor()).isZero();
  }

  @Test
  void aStoreCanFeedItsOwnForgetting() throws Exception {
    shell.output(
        "seq 200000 | urlonce --seen s > /dev/null; urlonce seen export s | grep 1 | urlonce seen forget s");
    assertThat(shell.output("printf '21\\n22\\n' | urlonce --seen s --dry-run")).isEqualTo("21\n");
    assertThat(
            shell
                .output("urlonce seen expire s --older-than 1d; urlonce seen export s | wc -l")
                .strip())
        .isEqualTo("59049");
    assertThat(shell.output("urlonce seen expire s --older-than 0s; urlonce seen export s"))
        .isEmpty();
  }

  @Test
  void exportedKeysAreForgottenWhateverTheyHold() throws Exception {
    Files.writeString(
        folder.resolve("in"),
        "{\"u\":\"a\\nb\",\"n\":\"x\\ty\"}\n{\"u\":\"HTTP://a/%0A\",\"n\":\"en\"}\n");
    assertThat(
            shell.output(
                "urlonce --seen s --normalize -k u -k n in > /dev/null; urlonce seen export s"))
        .isEqualTo("a%0Ab\tx\t y\nhttp://a/%0A\ten\n");
    assertThat(shell.output("urlonce seen export s | urlonce seen forget s; urlonce seen export s"))
        .isEmpty();
  }

  @Test
  void keysWithTheirTimesAreNotTakenForKeysToForget() throws Exception {
    shell.output("echo a | urlonce --seen s");
    for (String answers :
        List.of("urlonce seen export s --times", "printf 'b\\na\\n' | urlonce seen lookup s")) {
      Shell.Result result = shell.run(answers + " > answers; urlonce seen forget s answers");
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains("answers: its lines end with when they were seen");
    }
    assertThat(shell.output("cut -f1 answers | urlonce seen forget s; urlonce seen export s"))
        .isEmpty();
  }

  @Test
  void aRunThatFailsOrIsDryMakesNoStore() throws Exception {
    assertThat(shell.run("echo a > in; urlonce --seen s in > /dev/full").status()).isEqualTo(1);
    assertThat(shell.run("urlonce --seen s in -o in").err()).contains("in: is not empty");
    assertThat(shell.output("urlonce --seen s --dry-run in 2>&1; ls"))
        .isEqualTo("urlonce: s: there is no store here yet, so every URL is new\na\nin\n");
  }

  private boolean isCommitting() {
    try (Stream<Path> staged = Files.list(folder.resolve("s/staging"))) {
      return staged.anyMatch(
          file -> Uncheck.get(() -> (int) Files.getAttribute(file, "unix:nlink") > 1));
    } catch (IOException | UncheckedIOException notThere) {
      return false;
    }
  }

  private static String ask(Process command, String line, BufferedReader answers)
      throws IOException {
    command.getOutputStream().write((line + "\n").getBytes(UTF_8));
    command.getOutputStream().flush();
    return answers.readLine();
  }

  private static List<String> urls(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "https://example.com/" + n * 7919L % 10_000_019)
        .toList();
  }

  /**
   * The expired keys are more than the pipe and the read-ahead hold, so the second command must
   * keep reading while it waits for the store's lock.
   */
  @Test
  void whatExpiresCanBePipedIntoTheSameStore() throws Exception {
    assertThat(
            shell
                .output(
                    "seq -f 'https://example.com/a/long/path/%.0f' 300000 | urlonce --seen s > /dev/null; echo x > list;"
                        + "urlonce seen expire s --older-than 0s --print | urlonce --seen s -m 256M --exclude list --list-format lines --stats stats 2> err | wc -l; urlonce seen export s | wc -l")
                .split("\\s+"))
        .endsWith("300000", "300000");
  }

  @Test
  void aRunHoldsNoLockWhileItsPipeIsSilent() throws Exception {
    Process idle = shell.start("--seen", "s", "--stats", "stats");
    Shell.await(
        () -> Stream.of(folder.toFile().list()).anyMatch(name -> name.startsWith(".stats")));
    assertThat(shell.output("echo a | urlonce --seen s")).isEqualTo("a\n");
    assertThat(ask(idle, "a\nb", idle.inputReader(UTF_8))).isEqualTo("b");
    idle.getOutputStream().close();
    assertThat(idle.waitFor()).isZero();
  }

  @Test
  void aLineTooLongForTheStoreHasNoKeyIfLenient() throws Exception {
    Files.write(folder.resolve("in"), List.of("a", "x".repeat(2 << 20), "a"));
    assertThat(shell.run("urlonce --seen s -m 256M in").err()).contains("--lenient");
    assertThat(
            shell.output(
                "urlonce --seen s -m 256M in --lenient | cut -c1-2; urlonce seen export s"))
        .isEqualTo("a\nxx\na\n");
  }

  @Test
  void aNamedBatchFromAPausingPipeWritesEachUrlOnce() throws Exception {
    for (int run = 0; run < 2; run++) {
      Process job = shell.start("--seen", "s", "--batch", "oct");
      BufferedReader answers = job.inputReader(UTF_8);
      assertThat(ask(job, "a", answers)).isEqualTo("a");
      assertThat(ask(job, "a\nb", answers)).isEqualTo("b");
      job.getOutputStream().close();
      assertThat(job.waitFor()).isZero();
    }
  }
}
