package org.urlonce.run;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Parsing;
import org.urlonce.UsageException;
import org.urlonce.group.Tally;
import org.urlonce.read.Source;

/**
 * The files and pipes of a job.
 *
 * @param all the lists and then the inputs, as they are read
 * @param format the format of the inputs
 */
public record Sources(List<Source> all, Format format) {
  /** Turns an input into its sources, each in the format that its name is given. */
  public interface Finder {
    List<? extends Source> find(Input input, Function<String, Format> formats, long marks)
        throws IOException;
  }

  /** Finds the sources, and checks that the job's options suit their formats. */
  public static Sources of(Job job, Finder finder) throws IOException {
    Format given = job.parsing().format();
    List<Source> inputs = new ArrayList<>();
    for (Input input : job.inputs()) {
      inputs.addAll(
          finder.find(input, name -> requireNonNullElse(given, Format.ofFile(name)), Source.MAIN));
    }
    Format format =
        inputs.isEmpty() ? requireNonNullElse(given, Format.LINES) : inputs.get(0).format();
    for (Source input : inputs) {
      if (input.format() != format) {
        throw new UsageException(
            inputs.get(0).name()
                + " is "
                + format
                + " but "
                + input.name()
                + " is "
                + input.format()
                + "; --format reads all inputs alike");
      }
    }
    Function<String, Format> ofList =
        name ->
            format == Format.RAW && Format.ofFile(name).isPlain()
                ? Format.RAW
                : Format.ofFile(name);
    List<Source> all = new ArrayList<>();
    for (Input list : job.selection().exclude()) {
      all.addAll(finder.find(list, ofList, Tally.EXCLUDED));
    }
    for (int i = 0; i < job.selection().intersect().size(); i++) {
      all.addAll(finder.find(job.selection().intersect().get(i), ofList, Tally.inList(i)));
    }
    all.addAll(inputs);
    Sources sources = new Sources(all, format);
    if (!inputs.isEmpty()) {
      sources.checkOptions(job);
    }
    return sources;
  }

  public List<Source> inputs() {
    return all.stream().filter(Source::isMain).toList();
  }

  private void checkOptions(Job job) {
    Parsing parsing = job.parsing();
    require(parsing.keys().isEmpty(), each -> !each.isPlain(), "--key", "csv, tsv or jsonl");
    require(parsing.delimiter() == null, Format::isTable, "--delimiter", "csv or tsv");
    require(!parsing.noHeader(), Format::isTable, "--no-header", "csv or tsv");
    require(
        !parsing.lenient(),
        each -> each == Format.CSV || each == Format.JSONL,
        "--lenient",
        "csv or jsonl");
    if (format == Format.JSONL && job.writing().count() && !job.writing().printKey()) {
      throw new UsageException("a count cannot stand before a JSON object; add --print-key");
    }
  }

  private void require(boolean absent, Predicate<Format> suits, String option, String formats) {
    if (!absent && all.stream().map(Source::format).noneMatch(suits)) {
      throw new UsageException(
          option
              + " has no meaning for "
              + format
              + " input; if it is "
              + formats
              + ", say so with --format");
    }
  }
}
