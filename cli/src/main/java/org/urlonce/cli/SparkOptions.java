package org.urlonce.cli;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.urlonce.UsageException;
import picocli.CommandLine.ParseResult;

/**
 * Says which of the command's options work with Spark. Both the launcher and the submitted job
 * check them here.
 */
public final class SparkOptions {
  private static final Map<String, String> REFUSED =
      Map.of(
          "--resume",
          "Spark runs failed tasks again by itself",
          "--seen",
          "a store lives on one machine",
          "--method",
          "Spark has its own way",
          "--fan-in",
          "Spark has its own way",
          "--bitmap-bits",
          "Spark has its own way",
          "--output",
          "Spark writes a directory; use --output-dir",
          "--duplicates",
          "Spark writes one directory",
          "--memory",
          "set spark.executor.memory instead",
          "--threads",
          "set spark.executor.cores, or use local[N], instead",
          "--temp-dir",
          "set spark.local.dir instead");

  private SparkOptions() {}

  /**
   * Refuses options that Spark would otherwise ignore, standard input, and a job with no {@code
   * --output-dir}.
   */
  public static void check(ParseResult options) {
    options
        .matchedOptions()
        .forEach(
            option -> {
              String reason = REFUSED.get(option.longestName());
              if (reason != null) {
                throw new UsageException(
                    option.longestName() + " does not work with Spark: " + reason);
              }
            });
    if (!options.hasMatchedOption("--output-dir")) {
      throw new UsageException("Spark needs --output-dir");
    }
    List<String> files = options.matchedPositionalValue(0, List.of("-"));
    Stream<String> lists =
        ListOptions.NAMES.stream()
            .flatMap(name -> options.<List<String>>matchedOptionValue(name, List.of()).stream());
    if (Stream.concat(files.stream(), lists).anyMatch("-"::equals)) {
      throw new UsageException("Spark cannot read standard input; name files");
    }
  }
}
