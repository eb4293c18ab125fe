package org.urlonce.spark;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.urlonce.Job;
import org.urlonce.Totals;
import org.urlonce.cli.Failures;
import org.urlonce.cli.Main;
import org.urlonce.cli.RunCommand;
import org.urlonce.cli.SparkOptions;
import org.urlonce.cli.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The job that {@code spark-submit} starts. It takes the command's own options. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    int status = Failures.run(() -> run(parse(List.of(args))));
    if (status != 0) {
      System.exit(status);
    }
  }

  static ParseResult parse(List<String> words) {
    return Main.configure(new CommandLine(new RunCommand()))
        .parseArgs(words.toArray(new String[0]));
  }

  /** Java's paths would mangle a URI, so all names stay as they were typed. */
  static Job job(ParseResult options) {
    SparkOptions.check(options);
    return options.commandSpec().commandLine().<RunCommand>getCommand().sparkJob();
  }

  static Totals run(JavaSparkContext spark, Job job, ParseResult options) throws IOException {
    Function<String, Optional<String>> typed =
        name ->
            Optional.ofNullable(options.matchedOption(name))
                .map(option -> option.originalStringValues().get(0));
    return SparkJob.run(
        spark,
        job,
        typed.apply("--output-dir").orElseThrow(),
        typed.apply("--stats").orElse(null),
        typed.apply("--removed").orElse(null));
  }

  private static void run(ParseResult options) throws IOException {
    if (Main.printHelpIfRequested(options)) {
      return;
    }
    Job job = job(options);
    boolean talks = Terminal.isAt("err") && !options.hasMatchedOption("--quiet");
    SparkConf conf =
        new SparkConf()
            .setIfMissing("spark.app.name", "urlonce")
            .setIfMissing("spark.ui.showConsoleProgress", Boolean.toString(talks));
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      Totals totals = run(spark, job, options);
      if (talks) {
        Terminal.sayInLines(
            options.commandSpec().commandLine().<RunCommand>getCommand().summary(totals));
      }
    }
  }
}
