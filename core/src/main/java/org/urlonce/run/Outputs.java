package org.urlonce.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.Writing;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.publish.Target;
import org.urlonce.publish.Targets;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.Renderer;
import org.urlonce.write.Router;

/** The outputs of a job: its records, and maybe its duplicates and its totals. */
final class Outputs {
  private final Job job;
  private final Target kept;
  private final @Nullable Target duplicates;
  private final @Nullable Target stats;

  /** What the records are written with. */
  record Writers(Renderer renderer, OrderedWriter kept, @Nullable OrderedWriter duplicates)
      implements Closeable {
    /** Ends the last files. */
    void finish() throws IOException {
      kept.finish();
      if (duplicates != null) {
        duplicates.finish();
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(kept, duplicates);
    }
  }

  /** Opens them all. If one is refused, closing {@code targets} takes back the others. */
  Outputs(Job job, Targets targets) throws IOException {
    Writing writing = job.writing();
    this.job = job;
    this.kept = targets.open(writing.output());
    this.duplicates =
        writing.duplicates() == null ? null : targets.open(Output.file(writing.duplicates()));
    this.stats = writing.stats() == null ? null : targets.open(Output.file(writing.stats()));
  }

  /** Says which file each record goes to, and refuses inputs that no output can be named after. */
  Router router(Sources sources, Renderer renderer) {
    Output output = job.writing().output();
    if (output instanceof Output.PartsOutput parts) {
      return Router.parts(parts, "", renderer);
    }
    return output instanceof Output.DirectoryOutput
        ? Router.perInput(OutputNames.of(sources.inputs()), renderer)
        : Router.single(output.compression(), renderer);
  }

  /** The memory that a thread needs to compress for all of them. */
  int compressorBytes(Sources sources) {
    Output output = job.writing().output();
    Stream<Compression> main =
        output instanceof Output.DirectoryOutput
            ? sources.inputs().stream().map(input -> input.encoding().compression())
            : Stream.of(output.compression());
    return main.mapToInt(Compressor::memory).max().orElse(0)
        + Compressor.memory(compressionOf(job.writing().duplicates()));
  }

  Writers writers(Router router, Renderer renderer, int threads) {

    OrderedWriter records = new OrderedWriter(kept, router, threads);
    Router single = Router.single(compressionOf(job.writing().duplicates()), renderer.verbatim());
    return new Writers(
        renderer,
        records,
        duplicates == null ? null : new OrderedWriter(duplicates, single, threads));
  }

  /** Makes the records so far durable, if the job needs that. */
  void sync() throws IOException {
    kept.prepare();
  }

  void writeStats(Totals totals) throws IOException {
    if (stats != null) {
      Compression compression = compressionOf(job.writing().stats());
      Slice text = Slice.of((totals.toJson() + "\n").getBytes(UTF_8));
      try (Compressor file = new Compressor(compression, stats.create(""), 1)) {
        file.write(text, Compressor.prepare(compression, text, new Bytes()));
        file.finish();
      }
    }
  }

  private static Compression compressionOf(@Nullable Path file) {
    return file == null ? Compression.NONE : Output.file(file).compression();
  }
}
