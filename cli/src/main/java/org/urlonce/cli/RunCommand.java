package org.urlonce.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Method;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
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
      "  urlonce urls.txt -o unique.txt              the first of each line, in order",
      "  urlonce -c --sort-by count logs/ | head     the most frequent, from a folder",
      "  urlonce --ignore tracking,fragment -k Address crawl.csv",
      "  urlonce -k url shards/ --output-dir clean/  JSON Lines, shard by shard",
      "  crawl | urlonce --seen store/ | fetch       only what no earlier run wrote",
      ""
    },
    footer =
        "%nOther commands, with --help of their own:%n  survey, explain, seen, generate, compare.")
public final class RunCommand implements Action {
  @Parameters(
      paramLabel = "FILE",
      description = "Files or directories, compressed or not. None, or -, is standard input.")
  List<String> files = new ArrayList<>();

  @Mixin(name = "Reading:")
  InputOptions input = new InputOptions();

  @Mixin(name = "When two URLs are the same:")
  RuleOptions rules = new RuleOptions();

  @Mixin(name = "Sites and filters:")
  SiteOptions sites = new SiteOptions();

  @Mixin(name = "Which records:")
  SelectionOptions selection = new SelectionOptions();

  @Mixin(name = "Writing:")
  OutputOptions output = new OutputOptions();

  @Mixin(name = "Resources:")
  ResourceOptions resources = new ResourceOptions();

  @Mixin(name = "Methods:")
  MethodOptions methods = new MethodOptions();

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
    String spark = methods.spark;
    if (spark != null) {
      ParseResult options = requireNonNull(spec).commandLine().getParseResult();
      SparkOptions.check(options);
      // Spark takes seconds to start, so wrong usage is found here first.
      job(name -> Input.file(Main.path(name)), Main::path).build();
      SparkLauncher.launch(spark, options.originalArgs());
      return;
    }
    JobBuilder job = resources.applyTo(job(Terminal::input, Main::localPath));
    boolean talks = !quiet && Terminal.isAt("err");
    Totals totals;
    try (Progress progress = new Progress(talks, Terminal::draw)) {
      // Wrong usage is found before the store is opened.
      Job withoutStore = job.listener(progress).build();
      UrlOnce.clearStats(withoutStore);
      totals =
          selection.seen == null
              ? UrlOnce.run(withoutStore)
              : Stores.runWith(selection.seen, rules.rules(), selection, job, progress);
    }
    if (methods.method == Method.BITMAP) {
      Terminal.say(
          "the bitmap method lost an estimated "
              + totals.estimatedLoss()
              + " distinct URLs; the other methods lose none");
    }
    if (talks) {
      Terminal.sayInLines(summary(totals));
    }
  }

  /** The job that the options describe for Spark, where file names may be URIs and patterns. */
  public Job sparkJob() {
    return job(Input::named, Main::path).listener(new Progress(false, Terminal::draw)).build();
  }

  /** The job that the options describe, without its resources and its store. */
  public JobBuilder job(Function<String, Input> inputs, Function<String, Path> paths) {
    ListOptions.checkOneFileEach(requireNonNull(spec).commandLine().getParseResult());
    List<String> all =
        Stream.of(
                files.isEmpty() ? List.of("-") : files,
                selection.exclude,
                selection.intersect,
                sites.excludeHosts,
                sites.onlyHosts)
            .flatMap(List::stream)
            .toList();
    if (Collections.frequency(all, "-") > 1) {
      throw new UsageException("standard input can be read only once");
    }
    JobBuilder job = Job.builder();
    Optional.ofNullable(rules.rules()).ifPresent(job::rules);
    input.applyTo(job, files.stream().map(inputs).toList());
    sites.applyTo(job, inputs);
    selection.applyTo(job, inputs);
    output.applyTo(job, paths);
    methods.applyTo(job);
    return job;
  }

  /** The summary line of a run. It uses the US locale, which is the quickest to load. */
  public String summary(Totals totals) {
    StringBuilder line =
        new StringBuilder(
            String.format(
                Locale.US,
                "kept %,d of %,d records; %,d duplicates",
                totals.kept(),
                totals.records(),
                totals.duplicates()));
    BiConsumer<Long, String> also =
        (count, what) ->
            line.append(count == 0 ? "" : String.format(Locale.US, ", %,d %s", count, what));
    also.accept(
        totals.filtered(),
        totals.filteredBy().entrySet().stream()
            .filter(reason -> reason.getValue() > 0)
            .map(reason -> String.format(Locale.US, "%s %,d", reason.getKey(), reason.getValue()))
            .collect(Collectors.joining(", ", "filtered (", ")")));
    also.accept(totals.blank(), "blank");
    also.accept(
        totals.noKey(),
        output.printKey ? "with no key left out by --print-key" : "kept with no key");
    return line + String.format(Locale.US, "; %.1f s", totals.seconds());
  }
}
