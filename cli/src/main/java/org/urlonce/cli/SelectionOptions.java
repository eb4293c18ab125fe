package org.urlonce.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
import org.urlonce.Only;
import org.urlonce.UsageException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which records are written. */
final class SelectionOptions {
  @Option(
      names = "--keep",
      paramLabel = "WHICH",
      completionCandidates = Policies.class,
      description =
          "Which occurrence survives: first (default), last, shortest, max:FIELD or min:FIELD.")
  @Nullable Keep keep;

  @Option(
      names = "--max-per-key",
      paramLabel = "N",
      description = "Up to N occurrences survive, chosen by --keep.")
  long maxPerKey = 1;

  @Option(
      names = "--only",
      paramLabel = "once|repeated",
      description = "Only keys that occur once, or more often.")
  Only only = Only.ALL;

  @Option(
      names = "--exclude",
      paramLabel = "FILE",
      description = "Only keys that are not in this list.")
  List<String> exclude = new ArrayList<>();

  @Option(
      names = "--intersect",
      paramLabel = "FILE",
      description = "Only keys that are in this list.")
  List<String> intersect = new ArrayList<>();

  @Option(
      names = "--list-key",
      paramLabel = "KEY",
      description = "The key in the lists. Default: that of --key.")
  List<String> listKeys = new ArrayList<>();

  @Option(
      names = "--list-format",
      paramLabel = "NAME",
      description = "The format of the lists. Default: each its own.")
  @Nullable Format listFormat;

  @Option(
      names = "--seen",
      paramLabel = "DIR",
      description = "Only keys new to this store, which remembers them.")
  @Nullable Path seen;

  @Option(
      names = "--batch",
      paramLabel = "NAME",
      description = "With --seen: what earlier runs of this name added counts as new.")
  @Nullable String batch;

  @Option(names = "--dry-run", description = "With --seen: remember nothing.")
  boolean dryRun;

  @Mixin AgeOption age = new AgeOption();

  /** What completion offers for {@code --keep}. */
  static final class Policies implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return List.of("first", "last", "shortest", "max:", "min:").iterator();
    }
  }

  /** Applies these options to a job, except for the store, which the caller opens. */
  void applyTo(JobBuilder job, Function<String, Input> inputs) {
    if ((dryRun || batch != null || age.isGiven()) && seen == null) {
      throw new UsageException(
          (dryRun ? "--dry-run" : batch != null ? "--batch" : "--max-age") + " needs --seen");
    }
    job.keep(requireNonNullElse(keep, Keep.FIRST)).maxPerKey(maxPerKey).only(only);
    exclude.stream().map(inputs).forEach(job::exclude);
    intersect.stream().map(inputs).forEach(job::intersect);
    listKeys.forEach(job::listKey);
    if (listFormat != null) {
      job.listFormat(listFormat);
    }
  }
}
