package org.urlonce.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.cli.generate.Generator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes a test file. */
@Command(
    name = "generate",
    sortOptions = false,
    header = "Write a crawl-like test file, and report its true number of distinct URLs.",
    description = "%nExample:%n  urlonce generate --size 5G --repeats 0.3 -o urls.txt%n")
final class GenerateCommand implements Action {
  @Option(
      names = "--size",
      required = true,
      paramLabel = "SIZE",
      description = "It ends with the line that reaches this size.")
  Size size = Size.mebibytes(1);

  @Option(
      names = "--repeats",
      paramLabel = "SHARE",
      description = "The share of lines that repeat an earlier one. Default: 0.3.")
  double repeats = 0.3;

  @Option(
      names = "--skewed",
      description = "Repeat mostly a popular few, and not any earlier URL alike.")
  boolean skewed;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "One seed always gives the same bytes. Default: 1.")
  long seed = 1;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write here, and not to standard output.")
  @Nullable Path file;

  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    Output output =
        file == null || file.toString().equals("-") ? Terminal.output() : Output.file(file);
    Generator.Made made = new Generator(size, repeats, skewed, seed).writeTo(output);
    Terminal.say(
        "bytes=" + made.bytes() + " lines=" + made.lines() + " distinct=" + made.distinct());
  }
}
