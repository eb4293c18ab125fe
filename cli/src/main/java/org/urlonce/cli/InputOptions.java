package org.urlonce.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.JobBuilder;
import org.urlonce.UsageException;
import picocli.CommandLine.Option;

/** The options that say how records and keys are found. */
final class InputOptions {
  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: by content and name.")
  @Nullable Format format;

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      description = "Column name or number, or JSON path. Repeat for a compound key.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "A table's separator, or tab. Default: its header's.")
  @Nullable String delimiter;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "What protects a quote in CSV: '\\' for Spark, MySQL.")
  @Nullable Character escape;

  @Option(
      names = {"-g", "--glob"},
      paramLabel = "PATTERN",
      description = "In a directory, read only files of such a name.")
  List<String> globs = new ArrayList<>();

  @Option(names = "--no-header", description = "A table's first row is data.")
  boolean noHeader;

  @Option(
      names = "--lenient",
      description = "Keep broken lines with no key, and skip files that cannot be read.")
  boolean lenient;

  @Option(names = "--extract", description = "Take every URL out of the files, wherever it stands.")
  boolean extract;

  /** Sets a job to read these files, or standard input if there are none. */
  void applyTo(JobBuilder job, List<Input> inputs) {
    (inputs.isEmpty() ? List.of(Terminal.input("-")) : inputs).forEach(job::input);
    keys.forEach(job::key);
    globs.forEach(job::glob);
    if (escape != null) {
      job.escape(escape);
    }
    job.noHeader(noHeader).lenient(lenient).extract(extract);
    if (format != null) {
      job.format(format);
    }
    if (delimiter != null) {
      String character = delimiter.equals("tab") || delimiter.equals("\\t") ? "\t" : delimiter;
      if (character.length() != 1) {
        throw new UsageException("--delimiter takes one character, not '" + delimiter + "'");
      }
      job.delimiter(character.charAt(0));
    }
  }
}
