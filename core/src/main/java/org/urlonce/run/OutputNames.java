package org.urlonce.run;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.urlonce.UsageException;
import org.urlonce.read.FileSource;
import org.urlonce.read.Source;
import org.urlonce.settings.JobSettings;

/** Names the output of each input: its path below the inputs' deepest common directory. */
public final class OutputNames {
  private OutputNames() {}

  /**
   * Gives the length of the common directory of some absolute paths, with its last slash.
   *
   * @throws UsageException if a path comes twice
   */
  public static int commonLength(Stream<String> paths) {
    String first = null;
    String previous = "";
    int length = 0;
    for (String path : paths.sorted().toList()) {
      if (path.equals(previous)) {
        throw new UsageException(
            path + " is an input twice, so two outputs would go to the same place");
      }
      previous = path;
      first = requireNonNullElse(first, path);
      int differs = Arrays.mismatch(first.toCharArray(), path.toCharArray());
      length = path.lastIndexOf('/', differs < 0 ? path.length() : differs - 1) + 1;
    }
    return length;
  }

  /** What is added to the name of an input whose output is text, although it is none itself. */
  public static String suffix(JobSettings job, Source input) {
    return input.isExtracted() && input.layout().copierFor(job.writing()) == null ? ".txt" : "";
  }

  static Function<Source, String> of(JobSettings job, List<Source> inputs) {
    for (Source input : inputs) {
      if (input.isPipe()) {
        throw new UsageException(
            input.name()
                + " is no file to name an output after, so --output-dir needs --part-size or --shards");
      } else if (input.name().indexOf('\uFFFD') >= 0) {
        throw new UsageException(
            input.name()
                + ": its name is not UTF-8, so its output could not have the same; rename it");
      }
    }
    Function<Source, String> path = input -> absolute(input) + suffix(job, input);
    int common = commonLength(inputs.stream().map(path));
    return path.andThen(name -> name.substring(common));
  }

  private static String absolute(Source input) {
    return ((FileSource) input)
        .path()
        .toAbsolutePath()
        .normalize()
        .toString()
        .replace(File.separatorChar, '/');
  }
}
