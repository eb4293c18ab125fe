package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random combinations of all options, methods, formats and tiny budgets, against the model. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ModelTest {
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int RUNS = Fixtures.runs(400, 700);

  @TempDir Path root;

  /** The kinds of event that occurred in at least one run. */
  private final Set<String> happened = new TreeSet<>();

  @Test
  void everyCombinationWritesWhatTheModelWrites() throws IOException {

    for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
      Path folder = Files.createDirectory(root.resolve("run"));
      try {
        Scenario scenario = new Scenario(seed, folder, null);
        ModelCheck run = new ModelCheck();
        Totals totals = run.check(scenario, folder);
        String way =
            scenario.method + ">" + totals.method() + (totals.tempBytes() > 0 ? " spilled" : "");
        happened.add(way);
        happened.add(
            way
                + (scenario.limit > 1
                    ? " with a limit"
                    : scenario.keep.looksAtRecords() ? " with ranks" : ""));
        if (totals.method().equals("sieve")) {
          boolean tallies =
              scenario.count || scenario.keep.equals(Keep.LAST) || scenario.only != Only.ALL;
          // If no input is a pipe, only the sieve's pages can have been spilled.
          happened.add(
              way
                  + (scenario.pipes ? " from pipes" : " its pages")
                  + (tallies ? " with tallies" : ""));
          happened.add(
              run.collided.get() && run.readsListsTwice
                  ? "collisions with lists in two reads"
                  : "");
          happened.add(
              run.collided.get()
                  ? "collisions were cleared" + (tallies ? " with tallies" : "")
                  : "");
        }
        happened.add(run.threadsSeen.contains("urlonce-worker-31") ? "32 threads" : "");
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError("fails with -Dseed=" + seed, e);
      }
      FileUtils.deleteDirectory(folder.toFile());
    }
    assertThat(happened)
        .contains(
            "auto>memory", "auto>sieve spilled", "auto>partition spilled", "auto>sort spilled")
        .contains(
            "partition>partition spilled",
            "sort>sort spilled",
            "sieve>sieve spilled",
            "sieve>partition spilled")
        .contains(
            "sieve>sieve spilled its pages",
            "sieve>sieve spilled its pages with tallies",
            "collisions were cleared",
            "collisions were cleared with tallies",
            "collisions with lists in two reads",
            "32 threads")
        .contains(
            "auto>partition spilled with ranks",
            "sieve>sieve spilled with ranks",
            "sort>sort spilled with ranks",
            "auto>memory with a limit",
            "auto>memory with ranks",
            "auto>sort spilled with a limit",
            "partition>sort spilled with a limit");
  }
}
