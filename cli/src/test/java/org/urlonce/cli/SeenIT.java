package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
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
  @ValueSource(ints = {2000, 200_000})
  void aRunThatIsKilledAnywhereLosesNoUrlAndBringsNoneBack(int batch) throws Exception {
    Files.createDirectory(folder.resolve("tmp"));
    int rounds = 12;
    long duration = 0;
    for (int round = 0; round < rounds; round++) {
      List<String> fresh = urls(round * batch, (round + 1) * batch);
      Files.write(folder.resolve("in"), urls(Math.max(0, round - 1) * batch, (round + 1) * batch));
      long began = System.nanoTime();
      Process run = shell.start("--seen", "store", "-T", "tmp", "in", "-o", "first-" + round);
      // The first run is timed. The others are killed ever later in its second half, where the
      // commit is.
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

  @Test
  void aSecondWriterSaysThatItWaitsAndAPausingPipeIsCommitted() throws Exception {
    Process first = shell.start("--seen", "store");
    first.getOutputStream().write("a\n".getBytes(UTF_8));
    first.getOutputStream().flush();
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
  void aRunThatFailsOrIsDryMakesNoStore() throws Exception {
    assertThat(shell.run("echo a > in; urlonce --seen s in > /dev/full").status()).isEqualTo(1);
    assertThat(shell.run("urlonce --seen s in -o in").err()).contains("in: is not empty");
    assertThat(shell.output("urlonce --seen s --dry-run in; ls")).isEqualTo("a\nin\n");
  }

  private static List<String> urls(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "https://example.com/" + n * 7919L % 10_000_019)
        .toList();
  }
}
