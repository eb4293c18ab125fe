package org.urlonce.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.JobBuilder;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UsageException;
import picocli.CommandLine.Option;

/** The options that say what is written, and where. */
final class OutputOptions {
  /** The values of {@code --sort-by}. */
  enum SortBy {
    KEY,
    HOST,
    COUNT
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write here, atomically. .gz, .zst, .xz and .bz2 compress.")
  @Nullable String file;

  @Option(
      names = "--output-dir",
      paramLabel = "DIR",
      description = "Write one file for each input, into a new directory.")
  @Nullable String directory;

  @Option(
      names = "--resume",
      description = "With --output-dir: go on from what a stopped run of this job has finished.")
  boolean resume;

  @Option(
      names = "--part-size",
      paramLabel = "SIZE",
      description = "With --output-dir: write numbered parts of at most SIZE.")
  @Nullable Size partSize;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "With --output-dir: write N files, each host in one of them.")
  @Nullable Integer shards;

  @Option(
      names = "--compress",
      paramLabel = "gzip|zstd",
      description = "Compress the parts or the shards.")
  @Nullable Compression compression;

  @Option(names = "--sort", description = "Write in byte order of the keys.")
  boolean sort;

  @Option(
      names = "--sort-by",
      paramLabel = "key|host|count",
      description = "Write in this order; count puts the most frequent first.")
  @Nullable SortBy sortBy;

  @Option(names = "--reverse", description = "Turn the sorted output around.")
  boolean reverse;

  @Option(
      names = {"-c", "--count"},
      description = "Put the number of occurrences before each record.")
  boolean count;

  @Option(
      names = "--sum",
      paramLabel = "FIELD",
      description = "Put this field's total for the key before each record. Repeatable.")
  List<String> sums = new ArrayList<>();

  @Option(names = "--print-key", description = "Write the key in place of the record.")
  boolean printKey;

  @Option(names = "--add-key", description = "Write the key beside the record, also in -D.")
  boolean addKey;

  @Option(
      names = {"-D", "--duplicates"},
      paramLabel = "FILE",
      description = "Write the dropped duplicates here.")
  @Nullable String duplicates;

  @Option(
      names = "--removed",
      paramLabel = "FILE",
      description = "List each record that is not written here, with its line and the reason.")
  @Nullable String removed;

  @Option(names = "--stats", paramLabel = "FILE", description = "Write the totals here, as JSON.")
  @Nullable String stats;

  /** Applies these options to a job. {@code paths} turns a file's name into its path. */
  void applyTo(JobBuilder job, Function<String, Path> paths) {
    job.output(output(paths))
        .order(order())
        .reverse(reverse)
        .count(count)
        .printKey(printKey)
        .addKey(addKey)
        .resume(resume);
    if (duplicates != null) {
      job.duplicates(paths.apply(named("--duplicates", duplicates)));
    }
    sums.forEach(job::sum);
    if (removed != null) {
      job.removed(paths.apply(named("--removed", removed)));
    }
    if (stats != null) {
      job.stats(paths.apply(named("--stats", stats)));
    }
  }

  private Output output(Function<String, Path> paths) {
    if (directory != null && file != null) {
      throw new UsageException("--output and --output-dir cannot both be given");
    } else if (file != null && file.endsWith("/")) {
      throw new UsageException("--output names a file; for a directory, use --output-dir");
    } else if (partSize != null && shards != null) {
      throw new UsageException("--part-size and --shards cannot both be given");
    } else if (directory == null && (partSize != null || shards != null)) {
      throw new UsageException(
          (partSize != null ? "--part-size" : "--shards") + " needs --output-dir");
    } else if (partSize == null && shards == null && compression != null) {
      throw new UsageException(
          "--compress needs --part-size or --shards; other outputs are compressed as their names or inputs say");
    } else if (directory == null) {
      return file == null || file.equals("-") ? Terminal.output() : Output.file(paths.apply(file));
    }
    Path folder = paths.apply(directory);
    Compression packing = requireNonNullElse(compression, Compression.NONE);
    if (shards != null) {
      return Output.shards(folder, shards, packing);
    }
    return partSize == null ? Output.directory(folder) : Output.parts(folder, partSize, packing);
  }

  private Order order() {
    if (sortBy == null) {
      return sort ? Order.KEY : Order.INPUT;
    }
    return switch (sortBy) {
      case KEY -> Order.KEY;
      case HOST -> Order.HOST;
      case COUNT -> Order.COUNT;
    };
  }

  private static String named(String option, String name) {
    if (name.equals("-")) {
      throw new UsageException(
          option + " needs a file's name; /dev/stdout and /dev/stderr are such names");
    }
    return name;
  }
}
