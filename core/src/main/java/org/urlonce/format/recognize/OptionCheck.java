package org.urlonce.format.recognize;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.settings.Writing;

/** Refuses the options that mean nothing for the formats of a job. */
final class OptionCheck {
  private static final Format[] WITH_FIELDS = {
    Format.CSV, Format.TSV, Format.JSONL, Format.PARQUET, Format.CDX, Format.CDXJ
  };

  private final JobSettings job;

  private final Format inputs;
  private final boolean extracted;
  private final String oneOfMany;

  /**
   * For inputs of one format. {@code extracted} says that they are the URLs of a sitemap or WARC.
   *
   * @param oneOfMany the name of the input that showed the format, if other inputs are yet to be
   *     seen, or else ""
   */
  OptionCheck(JobSettings job, Format inputs, boolean extracted, String oneOfMany) {
    this.job = job;

    this.extracted = extracted;
    this.oneOfMany = oneOfMany;
    this.inputs = inputs;
  }

  /**
   * Checks the options for reading.
   *
   * @param inputFormats the inputs' formats, or an empty set while the format is only a guess from
   *     the first input's name
   * @param maySkip whether the inputs may hold a file that a lenient job would skip
   */
  void checkReading(Set<Format> inputFormats, Set<Format> listFormats, boolean maySkip) {
    Parsing parsing = job.parsing();
    if (parsing.extract()) {
      return;
    }
    boolean mayBeJson = inputFormats.isEmpty() && !parsing.fields().after(parsing.keys()).isEmpty();
    Set<Format> ofInputs =
        inputFormats.isEmpty() ? Set.of(mayBeJson ? Format.JSONL : inputs) : inputFormats;
    Set<Format> all = EnumSet.copyOf(ofInputs);
    all.addAll(listFormats);
    require(
        !parsing.keys().isEmpty(),
        parsing.listKeys().isEmpty() ? all : ofInputs,
        "--key",
        WITH_FIELDS);
    require(!parsing.fields().isEmpty(), ofInputs, parsing.fields().option(), WITH_FIELDS);
    require(parsing.delimiter() != null, all, "--delimiter", Format.CSV, Format.TSV);
    require(parsing.escape() != null, all, "--escape", Format.CSV);
    require(parsing.noHeader(), all, "--no-header", Format.CSV, Format.TSV);
    require(
        parsing.lenient()
            && !maySkip
            && !job.sites().needsHosts()
            && !job.selection().looksElsewhere(),
        all,
        "--lenient",
        WITH_FIELDS);
    if (!parsing.listKeys().isEmpty()
        && !listFormats.isEmpty()
        && listFormats.stream().allMatch(Format::isPlain)) {
      throw new UsageException(
          "--list-key has no meaning for a plain list; if it is csv, tsv or jsonl, say so with --list-format");
    }
  }

  /** Checks the options for writing whole records. */
  void checkWriting(Writing writing) {
    boolean sums = !job.parsing().fields().sums().isEmpty();
    if (inputs == Format.JSONL && (writing.count() || sums)) {
      throw new UsageException(
          (sums ? "a sum" : "a count") + " cannot stand before a JSON object; add --print-key");
    } else if (inputs != Format.PARQUET) {
      return;
    } else if (writing.sorted()
        || writing.count()
        || sums
        || writing.addKey()
        || writing.output() instanceof Output.PartsOutput) {
      String option =
          writing.sorted()
              ? "--sort"
              : sums
                  ? "--sum"
                  : writing.count() ? "--count" : writing.addKey() ? "--add-key" : "--part-size";
      throw new UsageException(
          "Parquet rows are copied as they lie, so " + option + " needs --print-key");
    } else if (writing.output() instanceof Output.ShardsOutput shards
        && shards.compression() != Compression.NONE) {
      throw new UsageException("Parquet rows keep their codec, so --compress needs --print-key");
    } else if (writing.output() instanceof Output.StreamOutput stream) {
      throw new UsageException(
          "Parquet rows cannot go to "
              + stream.name()
              + "; give -o FILE.parquet, --output-dir or --print-key");
    }
  }

  private void require(boolean given, Set<Format> formats, String option, Format... suited) {
    if (given && Collections.disjoint(formats, List.of(suited))) {
      String names =
          Arrays.stream(suited).limit(3).map(Format::toString).collect(Collectors.joining(" or "));
      String input =
          extracted
              ? "a sitemap or WARC, of which only the URLs are read"
              : inputs + " input; if it is " + names + ", say so with --format";
      String refusal = option + " has no meaning for " + input;
      throw new UsageException(
          oneOfMany.isEmpty()
              ? refusal
              : oneOfMany + ": " + refusal + "; --glob picks among a directory's files");
    }
  }
}
