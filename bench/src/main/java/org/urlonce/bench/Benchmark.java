package org.urlonce.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.cli.Failures;
import org.urlonce.cli.HelpOptions;
import org.urlonce.cli.Main;
import org.urlonce.settings.Resources;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the benchmark. */
@Command(
    name = "benchmark",
    header =
        "Measure urlonce beside its peers, and print the results as Markdown tables. Needs Linux.")
public final class Benchmark {
  /** The sets of measurements. */
  enum Suite {
    REFERENCE,
    PEERS,
    FULL,
    THREADS,
    SITES,
    SHAPES,
    SCALE,
    SMALL,
    OPTIONS,
    COMPRESSED,
    STORE,
    SERVER,
    CHANGES,
    PARQUET,
    SPARK
  }

  @Parameters(
      paramLabel = "SUITE",
      description = {
        "reference (default): urlonce, GNU sort and cp on the reference job.",
        "peers: everyday jobs on lists, tables and Parquet, beside DuckDB.",
        "full: the reference job with other peers, options, and less and more memory.",
        "threads: the same with one thread and with more, and the share of serial work.",
        "sites: the same with the options that work by site, and with ranks.",
        "shapes: other shares of repeats.",
        "scale: a far larger input.",
        "small: smaller inputs, short keys, one key, many files, --list.",
        "options: each option, format, codec and store command by itself, the worst first.",
        "compressed: files of URLs and shards of pages in gzip and zstd. Needs both commands.",
        "store: filling a store, and batches against it, with at most 64 open files.",
        "server: seen serve beside Redis. Needs redis-server and its tools.",
        "changes: a server's clients while a command changes its store. Needs redis-cli.",
        "parquet: a tenth as many bytes of Parquet beside DuckDB, and then as many.",
        "spark: urlonce on Spark beside Spark's own answers."
      })
  List<Suite> suites = List.of(Suite.REFERENCE);

  @Option(names = "--bytes", description = "Of each input. Default: 5e9.")
  double bytes = 5e9;

  @Option(names = "--scale-bytes", description = "Of the input for scale. Default: 50e9.")
  double scaleBytes = 50e9;

  @Option(names = "--runs", description = "Whose median is shown. Default: 3.")
  int runs = 3;

  @Option(names = "--list", description = "A real file of URLs, for the suites small and options.")
  @Nullable Path list;

  @Option(names = "--only", description = "A pattern for the rows of peers or options to time.")
  Pattern only = Pattern.compile("");

  @Option(names = "--seed", description = "Of the URLs for options. Default: a new one.")
  long seed = System.nanoTime();

  @Option(names = "--minutes", description = "Of steady load for server. Default: 10.")
  double minutes = 10;

  @Option(names = "--chart", description = "Where full draws its chart of the peers.")
  @Nullable Path chart;

  @Option(names = "-T", description = "Where to work. It needs room for four times the input.")
  Path directory = Resources.defaultTempDirectory();

  @Mixin HelpOptions help = new HelpOptions();

  private Benchmark() {}

  public static void main(String[] args) {
    Benchmark benchmark = new Benchmark();
    System.exit(
        Failures.run(
            () -> {
              if (!Main.printHelpIfRequested(
                  Main.configure(new CommandLine(benchmark)).parseArgs(args))) {
                benchmark.run();
              }
            }));
  }

  private void run() throws IOException, InterruptedException {
    for (Suite suite : suites) {
      try (Track track =
          new Track(Files.createTempDirectory(directory, "urlonce-benchmark"), runs)) {
        Suites measure = new Suites(track, (long) bytes);
        switch (suite) {
          case REFERENCE -> measure.reference();
          case PEERS -> new PeersSuite(track, (long) bytes, only).run();
          case FULL -> measure.full(chart);
          case THREADS -> measure.threads();
          case SITES -> measure.sites();
          case SHAPES -> measure.shapes();
          case SCALE -> measure.scale((long) scaleBytes);
          case SMALL -> measure.small(list);
          case OPTIONS -> new OptionsSuite(track, only).run((long) bytes, seed, list);
          case COMPRESSED -> new CompressedSuite(track, (long) bytes).run();
          case STORE -> measure.store();
          case SERVER -> new ServerSuite(track, (long) bytes, runs).run(minutes);
          case CHANGES -> new ServerSuite(track, (long) bytes, runs).runChanges();
          case PARQUET -> measure.parquet();
          case SPARK -> measure.spark();
        }
      }
    }
  }
}
