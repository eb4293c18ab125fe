package org.urlonce.run.check;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.Input;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Writing;

/** Refuses a job whose outputs would destroy an input, a store, or each other. */
public final class Overlaps {
  private Overlaps() {}

  /** The checks that can run before the sources are found, and before anything is made. */
  public static void checkPlaces(JobSettings job) throws IOException {
    Writing writing = job.writing();
    List<Input> inputs = allInputs(job);
    for (Path report : reports(job)) {
      if (inputs.stream().anyMatch(Overlaps::isStandard) && isRedirected("/dev/stdin", report)) {
        throw new UsageException(report + ": it is standard input too, and would be replaced");
      } else if (isStandard(writing.output()) && isRedirected("/dev/stdout", report)) {
        throw new UsageException(
            report + ": it is standard output too, and two outputs cannot go to the same place");
      }
    }
    List<Path> outputs =
        Stream.concat(reports(job).stream(), writing.output().place().stream()).toList();
    Optional<Path> store = job.selection().store().directory();
    if (store.isPresent()) {
      keepApart(real(store.get()), inputs, outputs);
    }
    for (Path output : writing.resume() ? outputs : List.<Path>of()) {
      checkIsNotRead(real(output), inputs, output + " lies in it, and with --resume");
    }
  }

  /**
   * Whether a report is surely none of the job's other files, before any folder has been listed.
   */
  public static boolean isApart(Path report, JobSettings job) throws IOException {
    List<Path> others = new ArrayList<>(reports(job));
    others.remove(report);
    job.writing().output().place().ifPresent(others::add);
    for (Input input : allInputs(job)) {
      if (input instanceof Input.FileInput file) {
        others.add(file.path());
      }
    }
    for (Path other : others) {
      if (real(report).startsWith(real(other)) || real(other).startsWith(real(report))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Refuses the files of {@code --duplicates}, {@code --removed} and {@code --stats} if one is a
   * source.
   */
  public static void checkReports(JobSettings job, List<Source> sources) throws IOException {
    for (Path report : reports(job)) {
      checkIsNone(
          report,
          report.equals(job.writing().stats())
              ? "--stats"
              : report.equals(job.writing().removed()) ? "--removed" : "--duplicates",
          sources);
    }
  }

  /** Refuses an output that is one of some sources. */
  public static void checkIsNone(Path output, String what, List<Source> sources)
      throws IOException {
    for (Source source : Files.isRegularFile(output) ? sources : List.<Source>of()) {
      if (source.container() instanceof FileSource file && Files.isSameFile(output, file.path())) {
        throw new UsageException(output + ": " + what + " would replace an input");
      }
    }
  }

  /** Refuses an output that would replace a file which was found, but is not read. */
  public static void checkKeepsSkipped(JobSettings job, List<Source> found, List<Source> read)
      throws IOException {
    if (found.size() > read.size() && job.writing().output() instanceof Output.FileOutput file) {
      Set<Source> kept = new HashSet<>(read);
      checkIsNone(
          file.path(),
          "the output",
          found.stream().filter(source -> !kept.contains(source)).toList());
    }
  }

  /** An output may replace a source only with the same format. */
  public static void checkFormatStays(Path output, List<Source> sources, boolean writesColumns)
      throws IOException {
    checkIsNone(
        output,
        "an output in another format",
        sources.stream()
            .filter(
                source ->
                    !source.isPipe()
                        && (source.isMember()
                            || (writesColumns
                                ? !source.layout().rendering().isCopied()
                                : source.isConverted())))
            .toList());
  }

  private static List<Input> allInputs(JobSettings job) {
    return Stream.of(
            job.inputs(),
            job.selection().exclude(),
            job.selection().intersect(),
            job.sites().excludeHosts(),
            job.sites().onlyHosts())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Path> reports(JobSettings job) {
    return Stream.of(job.writing().duplicates(), job.writing().removed(), job.writing().stats())
        .filter(Objects::nonNull)
        .toList();
  }

  private static void keepApart(Path store, List<Input> inputs, List<Path> outputs)
      throws IOException {
    for (Path output : outputs) {
      if (real(output).startsWith(store) || store.startsWith(real(output))) {
        throw new UsageException(
            output + ": an output and the store cannot lie one inside the other");
      }
    }
    checkIsNotRead(store, inputs, "the store lies in it, and");
  }

  private static void checkIsNotRead(Path place, List<Input> inputs, String what)
      throws IOException {
    for (Input input : inputs) {
      if (input instanceof Input.FileInput file
          && place.startsWith(real(file.path()))
          && !isHidden(real(file.path()).relativize(place))) {
        throw new UsageException(file.path() + ": " + what + " would be read as input");
      }
    }
  }

  private static boolean isStandard(Input input) {
    return input instanceof Input.StreamInput pipe
        && (pipe.stream().equals(System.in)
            || (pipe.stream() instanceof FileInputStream file
                && has(file::getFD, FileDescriptor.in)));
  }

  private static boolean isStandard(Output output) {
    return output instanceof Output.StreamOutput pipe
        && (pipe.stream().equals(System.out)
            || (pipe.stream() instanceof FileOutputStream file
                && has(file::getFD, FileDescriptor.out)));
  }

  private static boolean has(IOSupplier<FileDescriptor> stream, FileDescriptor standard) {
    return stream.asSupplier().get().equals(standard);
  }

  /**
   * Whether a standard stream is redirected to or from this file. A name such as /dev/stdout does
   * not count: it is written through its descriptor, so nothing is replaced.
   */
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
