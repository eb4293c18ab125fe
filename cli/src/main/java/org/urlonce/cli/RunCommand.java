package org.urlonce.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
import org.urlonce.Method;
import org.urlonce.Only;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The main command. */
@Command(
    name = "urlonce",
    versionProvider = HelpOptions.Version.class,
    sortOptions = false,
    customSynopsis = "urlonce [OPTIONS] [FILE...]",
    header = "Write each URL once: exactly, in input order, within a memory limit.",
    description = {
      "",
      "Examples:",
      "  urlonce urls.txt -o unique.txt                      the first of each line, in order",
      "  urlonce -c --sort-by count logs/ | head             the most frequent, from a folder",
      "  urlonce --ignore tracking,fragment -k Address crawl.csv",
      "  urlonce -k url shards/ --output-dir clean/          JSON Lines, shard by shard",
      "  crawl | urlonce --seen store/ | fetch               only what no earlier run wrote",
      ""
    },
    footer = "%nOther commands, each with its own --help: explain, seen, generate, compare.")
public final class RunCommand implements Action {
  @Parameters(
      paramLabel = "FILE",
      description = "Files or directories, compressed or not. None, or -, is standard input.")
  List<String> files = new ArrayList<>();

  @Mixin OutputOptions output = new OutputOptions();

  @Option(
      names = "--keep",
      paramLabel = "first|last",
      description = "Which occurrence survives. Default: first.")
  Keep keep = Keep.FIRST;

  @Option(
      names = "--only",
      paramLabel = "once|repeated",
      description = "Only keys that occur once, or more than once.")
  Only only = Only.ALL;

  @Option(names = "--exclude", paramLabel = "FILE", description = "Only keys that are not in FILE.")
  List<String> exclude = new ArrayList<>();

  @Option(names = "--intersect", paramLabel = "FILE", description = "Only keys that are in FILE.")
  List<String> intersect = new ArrayList<>();

  @Option(
      names = "--seen",
      paramLabel = "DIR",
      description = "Only keys that are new to this store, which remembers them.")
  @Nullable Path seen;

  @Option(names = "--dry-run", description = "With --seen: remember nothing.")
  boolean dryRun;

  @Mixin RuleOptions rules = new RuleOptions();
  @Mixin InputOptions input = new InputOptions();
  @Mixin ResourceOptions resources = new ResourceOptions();

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES} (loses URLs). Default: auto.")
  Method method = Method.AUTO;

  @Option(
      names = "--fan-in",
      paramLabel = "N",
      description = "How many sorted runs are merged at once.")
  @Nullable Integer fanIn;

  @Option(
      names = "--bitmap-bits",
      paramLabel = "N",
      description = "The bits of the bitmap's hash. Default: 32.")
  @Nullable Integer bitmapBits;

  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      description = "Run on this Spark master, with --output-dir.")
  @Nullable String spark;

  @Option(
      names = {"-q", "--quiet"},
      description = "No progress or summary.")
  boolean quiet;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Mixin HelpOptions help = new HelpOptions();

  @Spec @Nullable CommandSpec spec;

  @Override
  public void run() throws Exception {
    if (spark != null) {
      ParseResult options = requireNonNull(spec).commandLine().getParseResult();
      SparkOptions.check(options);
      // Spark takes seconds to start, so wrong usage is found here first.
      job(name -> Input.file(Main.path(name))).build();
      SparkLauncher.launch(spark, options.originalArgs());
      return;
    }
    JobBuilder job = resources.applyTo(job(name -> Terminal.input(Main.path(name))));
    // A bar would be torn by records that go to the same screen.
    boolean talks = !quiet && Terminal.isAt("err");
    Totals totals;
    try (Progress progress =
        new Progress(talks && !(output.isStandard() && Terminal.isAt("out")), Terminal::draw)) {
      Overlaps.check(job.listener(progress).build(), seen);
      totals =
          seen == null
              ? UrlOnce.run(job.build())
              : SeenCommand.runWith(seen, rules.rules(), dryRun, job);
    }
    if (method == Method.BITMAP) {
      Terminal.say(
          "the bitmap method lost an estimated "
              + totals.estimatedLoss()
              + " distinct URLs; the other methods lose none");
    }
    if (talks) {
      Terminal.say(summary(totals));
    }
  }

  /** The job that the options describe, less its resources and its store. */
  public JobBuilder job(Function<String, Input> inputs) {
    if (dryRun && seen == null) {
      throw new UsageException("--dry-run needs --seen");
    }
    List<String> all =
        Stream.of(files.isEmpty() ? List.of("-") : files, exclude, intersect)
            .flatMap(List::stream)
            .toList();
    if (Collections.frequency(all, "-") > 1) {
      throw new UsageException("standard input can be read only once");
    }
    JobBuilder job =
        Job.builder()
            .keep(keep)
            .only(only)
            .method(method)
            .rules(requireNonNullElse(rules.rules(), UrlRules.BYTES));
    input.applyTo(job, files.stream().map(inputs).toList());
    output.applyTo(job);
    exclude.stream().map(inputs).forEach(job::exclude);
    intersect.stream().map(inputs).forEach(job::intersect);
    if (fanIn != null) {
      job.fanIn(fanIn);
    }
    if (bitmapBits != null) {
      job.bitmapBits(bitmapBits);
    }
    return job;
  }

  /** One line for a person. */
  public static String summary(Totals totals) {
    StringBuilder line =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "kept %,d of %,d records; %,d duplicates",
                totals.kept(),
                totals.records(),
                totals.duplicates()));
    BiConsumer<Long, String> also =
        (count, what) ->
            line.append(count == 0 ? "" : String.format(Locale.ROOT, ", %,d %s", count, what));
    also.accept(totals.filtered(), "filtered");
    also.accept(totals.blank(), "blank");
    also.accept(totals.noKey(), "kept with no key");
    return line + String.format(Locale.ROOT, "; %.1f s", totals.seconds());
  }
}
