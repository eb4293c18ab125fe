package org.urlonce.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.cli.Terminal;
import org.urlonce.cli.compare.Comparison;
import org.urlonce.cli.compare.Measurement;
import org.urlonce.cli.generate.Generator;

/**
 * A folder in which programs race: each in turn, round after round, so that all share the noise.
 */
final class Track implements Closeable {
  /** The file in which an entrant may give its own seconds. */
  static final String OWN_TIME = "seconds";

  private final Path folder;
  private final int runs;
  private long[] ticksBefore;

  /** Sums up what an entrant has written, in a way that its order does not change. */
  interface Answer {
    Object of() throws IOException, InterruptedException;
  }

  /** An entrant's median time, the range of its times, and the most that it used. */
  record Result(
      String name,
      double seconds,
      double fastest,
      double slowest,
      long peakBytes,
      long tempBytes) {}

  Track(Path folder, int runs) throws IOException {
    this.ticksBefore = ticks();
    this.folder = folder;
    this.runs = runs;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Generator.Made generate(String name, long bytes, double repeats, boolean skewed, long seed)
      throws IOException, InterruptedException {
    Generator.Made made =
        new Generator(new Size(bytes), repeats, skewed, seed).writeTo(Output.file(file(name)));
    shell("sync");
    return made;
  }

  /** Runs a script that is not timed, and returns its output. */
  String shell(String script) throws IOException, InterruptedException {
    Process process = command(script).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new UrlOnceException("this failed: " + script);
    }
    return output.strip();
  }

  /** Starts a program that runs until it is stopped. */
  Process start(String script) throws IOException {
    return command("exec " + script).start();
  }

  /** The median of one entrant's runs. */
  Result time(Entrant entrant) throws IOException, InterruptedException {
    List<Result> laps = new ArrayList<>();
    while (laps.size() < runs) {
      laps.add(lap(entrant));
    }
    return median(laps);
  }

  /** Gives each entrant's median, and fails unless the checked entrants have one answer. */
  List<Result> measure(String title, Answer answer, Entrant... entrants)
      throws IOException, InterruptedException {
    Map<Entrant, List<Result>> laps = new LinkedHashMap<>();
    Set<Object> answers = new HashSet<>();
    for (int round = 0; round < runs; round++) {
      for (Entrant entrant : entrants) {
        if (round == 0 || !entrant.once()) {
          laps.computeIfAbsent(entrant, unused -> new ArrayList<>()).add(lap(entrant));
        }
        if (round == 0 && entrant.checked()) {
          answers.add(answer.of());
          if (answers.size() > 1) {
            throw new UrlOnceException(
                title + ": " + entrant.name() + " wrote other lines than those before it");
          }
        }
      }
    }
    return laps.values().stream().map(Track::median).toList();
  }

  /** Prints a table, with each entrant's speed as a multiple of the first one's. */
  List<Result> race(String title, Entrant... entrants) throws IOException, InterruptedException {
    ticksBefore = ticks();
    List<Result> results = measure(title, () -> Digest.of(file("out")), entrants);
    StringBuilder table =
        new StringBuilder(
            "\n### "
                + title
                + "\n\n| | Seconds | Range | Times as fast | Peak MiB | Temporary MB |\n|---|--:|--:|--:|--:|--:|\n");
    for (Result result : results) {
      table.append(
          String.format(
              Locale.ROOT,
              "| %s | %.2f | %.1f to %.1f | %.2f | %,d | %,.0f |\n",
              result.name(),
              result.seconds(),
              result.fastest(),
              result.slowest(),
              results.get(0).seconds() / result.seconds(),
              result.peakBytes() >> 20,
              result.tempBytes() / 1e6));
    }
    Terminal.print(table + stolenTime());
    return results;
  }

  /** Says how noisy the machine has been since the last race began, or since the start. */
  String stolenTime() throws IOException {
    long[] ticks = ticks();
    double stolen = 100.0 * (ticks[1] - ticksBefore[1]) / Math.max(1, ticks[0] - ticksBefore[0]);
    return String.format(
        Locale.ROOT, "\nThe host took %.0f%% of the processor time for other machines.\n", stolen);
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }

  private Result lap(Entrant entrant) throws IOException, InterruptedException {
    // Some machines drop idle pages from their cache, so each entrant is given the input warm.
    shell(
        "rm -rf out out.* stats "
            + OWN_TIME
            + "; sync; if [ -f in ]; then cat in > /dev/null; fi; "
            + entrant.before());
    List<ProcessBuilder> pipeline =
        Stream.of(entrant.feeder(), entrant.script(), entrant.drain())
            .filter(script -> !script.isEmpty())
            .map(script -> command("exec " + script))
            .toList();
    long writtenBefore = bytesWritten();
    Measurement run = Measurement.of(pipeline, entrant.feeder().isEmpty() ? 0 : 1);
    if (run.status() != 0) {
      throw new UrlOnceException(entrant.name() + " failed with status " + run.status());
    }
    // For a program that does not say, its temporary bytes are all that it wrote less its output.
    long temp =
        Files.exists(file("stats"))
            ? Long.parseLong(Comparison.stat(Files.readString(file("stats")), "temp_bytes"))
            : bytesWritten() - writtenBefore - FileUtils.sizeOf(file("out").toFile());
    double seconds =
        Files.exists(file(OWN_TIME))
            ? Double.parseDouble(Files.readString(file(OWN_TIME)))
            : run.seconds();
    return new Result(
        entrant.name(), seconds, seconds, seconds, run.peakBytes(), Math.max(0, temp));
  }

  private ProcessBuilder command(String script) {
    ProcessBuilder command =
        new ProcessBuilder("bash", "-o", "pipefail", "-ec", script)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command
        .environment()
        .putAll(
            Map.of(
                "LC_ALL",
                "C",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "ROOT",
                System.getProperty("urlonce.root"),
                "CLASSES",
                System.getProperty("java.class.path")));
    return command;
  }

  /** The bytes written to disks. Linux adds a child's to its parent's count when the child ends. */
  private static long bytesWritten() throws IOException {
    return Long.parseLong(
        Files.readString(Path.of("/proc/self/io"))
            .replaceFirst("(?s).*\nwrite_bytes: (\\d+).*", "$1"));
  }

  /** All processor time so far, and the part of it that a virtual machine's host has withheld. */
  private static long[] ticks() throws IOException {
    long[] kinds =
        Pattern.compile(" +")
            .splitAsStream(Files.readAllLines(Path.of("/proc/stat")).get(0))
            .skip(1)
            .limit(8)
            .mapToLong(Long::parseLong)
            .toArray();
    return new long[] {Arrays.stream(kinds).sum(), kinds[7]};
  }

  private static Result median(List<Result> laps) {
    List<Result> sorted =
        laps.stream().sorted(Comparator.comparingDouble(Result::seconds)).toList();
    Result middle = sorted.get(sorted.size() / 2);
    long peak = laps.stream().mapToLong(Result::peakBytes).max().orElseThrow();
    return new Result(
        middle.name(),
        middle.seconds(),
        sorted.get(0).seconds(),
        sorted.get(sorted.size() - 1).seconds(),
        peak,
        middle.tempBytes());
  }
}
