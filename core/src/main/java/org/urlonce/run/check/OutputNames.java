package org.urlonce.run.check;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.urlonce.UsageException;
import org.urlonce.format.PartitionFolders;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;

/** Names the output of each input: its path below the inputs' deepest common directory. */
public final class OutputNames {
  private OutputNames() {}

  /**
   * Gives the length of the common directory of some inputs' absolute paths, with its last slash.
   * The common directory never includes a partition folder such as lang=en below the directory that
   * the job named, since such a folder's name holds a column's value.
   *
   * @throws UsageException if a path comes twice, or a member of an archive has the name of a
   *     folder in it
   */
  public static <T extends Source> int commonLength(List<T> inputs, Function<T, String> paths) {
    String first = null;
    String previous = "";
    int length = 0;
    for (String path : inputs.stream().map(paths).sorted().toList()) {
      if (path.equals(previous)) {
        throw new UsageException(
            path + " is an input twice, so two outputs would go to the same place");
      }
      previous = path;
      first = requireNonNullElse(first, path);
      int differs = Arrays.mismatch(first.toCharArray(), path.toCharArray());
      length = path.lastIndexOf('/', differs < 0 ? path.length() : differs - 1) + 1;
    }
    Set<String> all =
        inputs.stream().filter(Source::isMember).map(paths).collect(Collectors.toSet());
    for (String path : all) {
      for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
        if (all.contains(path.substring(0, end))) {
          throw new UsageException(
              path.substring(0, end)
                  + " is both a file and a folder, and its output cannot be both; name one of the two");
        }
      }
    }
    for (T input : inputs) {
      String path = paths.apply(input);
      for (int below = input.depth(), end = path.lastIndexOf('/'); below > 0; below--) {
        int start = path.lastIndexOf('/', end - 1) + 1;
        length =
            PartitionFolders.isPartition(path.substring(start, end))
                ? Math.min(length, start)
                : length;
        end = start - 1;
      }
    }
    return length;
  }

  /** The extension that is added to an output's name if the output is text but its input is not. */
  public static String suffix(JobSettings job, Source input) {
    return !input.isConverted() || input.layout().rendering().isCopiedFor(job.writing())
        ? ""
        : job.writing().printKey() ? ".txt" : input.layout().rendering().extension();
  }

  public static Function<Source, String> of(JobSettings job, List<Source> inputs) {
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
    int common = commonLength(inputs, path);
    return path.andThen(name -> name.substring(common));
  }

  private static String absolute(Source input) {
    return ((FileSource) input.container())
            .path()
            .toAbsolutePath()
            .normalize()
            .toString()
            .replace(File.separatorChar, '/')
        + input.pathInContainer();
  }
}
