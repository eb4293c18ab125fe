package org.urlonce.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.Writing;
import org.urlonce.codec.Compressor;
import org.urlonce.publish.Target;
import org.urlonce.publish.Targets;
import org.urlonce.read.FileSource;
import org.urlonce.read.Source;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.Renderer;
import org.urlonce.write.Router;

/** The outputs of a job: its records, and maybe its duplicates and its totals. */
final class Outputs {
  private final Job job;
  private final Sources sources;
  private final Renderer renderer;
  private final Targets targets;
  private final Target target;
  private final OrderedWriter kept;
  private final @Nullable OrderedWriter duplicates;
  private final @Nullable OrderedWriter stats;

  /** Opens them all. If one is refused, closing {@code targets} takes back the others. */
  Outputs(Job job, Sources sources, Renderer renderer, Targets targets) throws IOException {
    this.job = job;
    this.sources = sources;
    this.renderer = renderer;
    this.targets = targets;
    Writing writing = job.writing();
    refuseToLoseSeenUrls();
    Router router = router(writing.output());
    target = targets.open(writing.output());
    kept = new OrderedWriter(target, router);
    duplicates = openReport("--duplicates", writing.duplicates(), renderer.verbatim());
    stats = openReport("--stats", writing.stats(), Renderer.of(job, Format.LINES, () -> null));
  }

  Renderer renderer() {
    return renderer;
  }

  OrderedWriter kept() {
    return kept;
  }

  @Nullable OrderedWriter duplicates() {
    return duplicates;
  }

  /** The memory that a thread needs to compress for any of them. */
  int packerBytes() {
    Output output = job.writing().output();
    Stream<Compression> main =
        output instanceof Output.DirectoryOutput
            ? sources.inputs().stream().map(Source::compression)
            : Stream.of(compressionOf(output));
    Stream<Compression> others =
        Stream.ofNullable(job.writing().duplicates()).map(Output::file).map(Outputs::compressionOf);
    return Stream.concat(main, others).mapToInt(Compressor::memory).max().orElse(0);
  }

  /** Makes the records so far durable, if the job needs that. */
  void sync() throws IOException {
    target.prepare();
  }

  /** Ends the last files of records. */
  void finish() throws IOException {
    kept.finish();
    if (duplicates != null) {
      duplicates.finish();
    }
  }

  void writeStats(Totals totals) throws IOException {
    if (stats != null) {
      stats.writeWhole(totals.toJson() + "\n");
    }
  }

  private void refuseToLoseSeenUrls() throws IOException {
    if (job.selection().history() != null
        && job.writing().output() instanceof Output.FileOutput file
        && Files.isRegularFile(file.path())
        && Files.size(file.path()) > 0) {
      throw new UrlOnceException(
          file.path()
              + ": is not empty, and the store may count its URLs as seen, so replacing it could lose them for good; name a new file");
    }
  }

  private Router router(Output output) {
    if (output instanceof Output.PartsOutput parts) {
      return Router.parts(parts, "", renderer);
    }
    return output instanceof Output.DirectoryOutput
        ? Router.perInput(OutputNames.of(sources.inputs()), renderer)
        : Router.single(compressionOf(output), renderer);
  }

  private @Nullable OrderedWriter openReport(String option, @Nullable Path path, Renderer lines)
      throws IOException {
    if (path == null) {
      return null;
    }
    for (Source source : Files.isRegularFile(path) ? sources.all() : List.<Source>of()) {
      if (source instanceof FileSource file && Files.isSameFile(path, file.path())) {
        throw new UsageException(path + ": " + option + " would replace an input");
      }
    }
    return new OrderedWriter(
        targets.open(Output.file(path)), Router.single(compressionOf(Output.file(path)), lines));
  }

  private static Compression compressionOf(Output output) {
    if (output instanceof Output.FileOutput file) {
      return Compression.ofFile(file.path().toString());
    }
    return output instanceof Output.PartsOutput parts ? parts.compression() : Compression.NONE;
  }
}
