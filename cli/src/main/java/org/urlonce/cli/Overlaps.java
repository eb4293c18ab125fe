package org.urlonce.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.Writing;

/**
 * Refuses files that overlap with what the library cannot see: the shell's redirections, and a
 * store.
 */
final class Overlaps {
  private Overlaps() {}

  static void check(Job job, @Nullable Path store) throws IOException {
    Writing writing = job.writing();
    List<Input> inputs =
        Stream.of(job.inputs(), job.selection().exclude(), job.selection().intersect())
            .flatMap(List::stream)
            .toList();
    List<Path> reports =
        Stream.of(writing.duplicates(), writing.stats()).filter(Objects::nonNull).toList();
    for (Path report : reports) {
      if (inputs.stream().anyMatch(Input.StreamInput.class::isInstance)
          && isRedirected("/dev/stdin", report)) {
        throw new UsageException(report + ": it is standard input too, and would be replaced");
      } else if (writing.output() instanceof Output.StreamOutput
          && isRedirected("/dev/stdout", report)) {
        throw new UsageException(
            report + ": it is standard output too, and two outputs cannot go to the same place");
      }
    }
    if (store != null) {
      keepApart(
          real(store),
          inputs,
          Stream.concat(reports.stream(), writing.output().place().stream()).toList());
    }
  }

  private static void keepApart(Path store, List<Input> inputs, List<Path> outputs)
      throws IOException {
    for (Path output : outputs) {
      if (real(output).startsWith(store) || store.startsWith(real(output))) {
        throw new UsageException(
            output + ": an output and the store cannot lie one inside the other");
      }
    }
    for (Input input : inputs) {
      if (input instanceof Input.FileInput file
          && store.startsWith(real(file.path()))
          && !isHidden(real(file.path()).relativize(store))) {
        throw new UsageException(
            file.path() + ": the store lies in it, and would be read as input");
      }
    }
  }

  /** A name such as /dev/stdout is written through its descriptor, so nothing is replaced. */
  private static boolean isRedirected(String stream, Path file) throws IOException {
    return !file.startsWith("/dev")
        && Files.isRegularFile(file)
        && Files.isRegularFile(Path.of(stream))
        && Files.isSameFile(file, Path.of(stream));
  }

  private static boolean isHidden(Path relative) {
    return IntStream.range(0, relative.getNameCount())
        .anyMatch(i -> relative.getName(i).toString().startsWith("."));
  }

  /** Unlike toRealPath, this resolves the links in a path that does not exist yet. */
  private static Path real(Path path) throws IOException {
    return path.toFile().getCanonicalFile().toPath();
  }
}
