package org.urlonce.run.output;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Output;
import org.urlonce.decide.VerdictRule;
import org.urlonce.format.Layout;
import org.urlonce.group.KeySink;
import org.urlonce.key.KeyPlan;
import org.urlonce.publish.Folder;
import org.urlonce.read.Limits;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.spill.PagePool;
import org.urlonce.write.Counts;
import org.urlonce.write.InputOrder;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.RecordWriter;
import org.urlonce.write.Removals;
import org.urlonce.write.Renderer;
import org.urlonce.write.Router;
import org.urlonce.write.RowWriter;
import org.urlonce.write.ShardRouter;
import org.urlonce.write.SortFeeder;
import org.urlonce.write.SortKeys;
import org.urlonce.write.SortedWriter;

/** Makes the writers of a job's records, for one machine and for a cluster's tasks alike. */
public final class WriterFactory {
  private final JobSettings job;
  private final KeyPlan keys;
  private final Supplier<Layout> inputs;
  private final Renderer renderer;
  private final SortKeys.Shape sortShape;

  /**
   * A factory for a job.
   *
   * @param plainLines whether the inputs are sure to be files of plain lines
   * @param inputs gives the layout of all inputs, once a record of any input has been read
   */
  public WriterFactory(JobSettings job, KeyPlan keys, boolean plainLines, Supplier<Layout> inputs) {
    this.job = job;
    this.keys = keys;
    this.inputs = inputs;
    this.renderer = Renderer.of(job.writing(), job.parsing().fields().sums(), inputs);
    this.sortShape =
        new SortKeys.Shape(job.writing().order(), keys, job.selection().limit() > 1, plainLines);
  }

  public Renderer renderer() {
    return renderer;
  }

  public SortKeys.Shape sortShape() {
    return sortShape;
  }

  /** Routes to the job's shards, or is null if it has none. */
  public @Nullable ShardRouter shards() {
    return job.writing().output() instanceof Output.ShardsOutput shards
        ? new ShardRouter(shards, keys, job.resources().memory(), renderer)
        : null;
  }

  /**
   * Routes to numbered parts if the job has them, else to each input's own file if there are {@code
   * names}, and else to one file.
   */
  public Router files(@Nullable Function<Source, String> names) {
    Output output = job.writing().output();
    if (output instanceof Output.PartsOutput parts) {
      return Router.parts(parts, renderer);
    }
    return names != null
        ? Router.perInput(names, renderer)
        : Router.single(output.compression(), renderer::header);
  }

  /** Writes the kept records as text, or else the {@code duplicates}. */
  public RecordWriter text(OrderedWriter output, boolean duplicates, Limits limits) {
    return new InputOrder(
        output, duplicates ? renderer.ofDuplicates() : renderer, duplicates, limits);
  }

  /** Copies the kept rows of some sources, or else the {@code duplicates}. */
  public RowWriter rows(
      Folder folder, Router router, boolean duplicates, List<Source> sources, PagePool pool) {
    return new RowWriter(
        inputs.get(),
        folder,
        router,
        duplicates,
        sources,
        pool,
        job.writing().output(),
        job.listener());
  }

  /** Writes the report of {@code --removed}, or a later part of it that needs no header. */
  public RecordWriter removals(Folder folder, boolean hasHeader, int threads, Limits limits) {
    return new Removals(
        folder,
        Compression.ofFile(String.valueOf(job.writing().removed())),
        hasHeader,
        threads,
        limits);
  }

  /** See {@link SortFeeder}. */
  public ChunkVisitor sortFeeder(KeySink sink, boolean judged, long firstPosition) {
    return new SortFeeder(sortShape, renderer, sink, judged, firstPosition);
  }

  /** See {@link SortedWriter#writers}. */
  public Supplier<KeySink> sorted(
      OrderedWriter output, @Nullable VerdictRule rule, Counts counts, int bufferBytes) {
    return SortedWriter.writers(output, renderer, sortShape, rule, counts, bufferBytes);
  }
}
