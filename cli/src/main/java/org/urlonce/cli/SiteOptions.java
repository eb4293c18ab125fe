package org.urlonce.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.urlonce.By;
import org.urlonce.Input;
import org.urlonce.JobBuilder;
import picocli.CommandLine.Option;

/** The options that work by site, and that filter keys. */
final class SiteOptions {
  @Option(
      names = "--by",
      paramLabel = "host|domain",
      description = "The key is the URL's host, or its registered domain.")
  @Nullable By by;

  @Option(
      names = "--exclude-hosts",
      paramLabel = "FILE",
      description = "Drop URLs of these hosts and their subdomains.")
  List<String> excludeHosts = new ArrayList<>();

  @Option(
      names = "--only-hosts",
      paramLabel = "FILE",
      description = "Keep only URLs of these hosts and their subdomains.")
  List<String> onlyHosts = new ArrayList<>();

  @Option(
      names = "--match",
      paramLabel = "REGEX",
      description = "Keep only keys that hold a match.")
  List<String> match = new ArrayList<>();

  @Option(names = "--skip", paramLabel = "REGEX", description = "Drop keys that hold a match.")
  List<String> skip = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "TEST",
      description =
          "Keep only records that pass a test: FIELD=VALUE, or != ~ < <= > >=. Repeatable.")
  List<String> where = new ArrayList<>();

  @Option(
      names = "--decimal",
      paramLabel = "CHAR",
      description = "The decimal mark in numbers: . or ,")
  @Nullable Character decimal;

  void applyTo(JobBuilder job, Function<String, Input> inputs) {
    where.forEach(job::where);
    if (decimal != null) {
      job.decimal(decimal);
    }
    if (by != null) {
      job.by(by);
    }
    excludeHosts.stream().map(inputs).forEach(job::excludeHosts);
    onlyHosts.stream().map(inputs).forEach(job::onlyHosts);
    match.forEach(job::match);
    skip.forEach(job::skip);
  }
}
