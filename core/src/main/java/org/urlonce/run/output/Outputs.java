package org.urlonce.run.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.History;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Workspace;
import org.urlonce.format.Layout;
import org.urlonce.format.recognize.Agreement;
import org.urlonce.format.recognize.FileNames;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.publish.Folder;
import org.urlonce.publish.ResumableTarget;
import org.urlonce.publish.Target;
import org.urlonce.publish.Targets;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.read.source.Sources;
import org.urlonce.run.check.OutputNames;
import org.urlonce.run.check.Overlaps;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Writing;
import org.urlonce.spill.PagePool;
import org.urlonce.work.Budget;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.RecordWriter;
import org.urlonce.write.Router;

/**
 * The outputs of a job: its records, and maybe its duplicates, a report of what it has removed, and
 * its totals.
 */
public final class Outputs {
  private final JobSettings job;
  private final boolean writesRecords;
  private final Target kept;
  private final @Nullable Target duplicates;
  private final @Nullable Target removed;
  private final @Nullable Target stats;
  private @Nullable Function<Source, String> names;

  /** What the records are written with. Sorted records go straight to {@code text}. */
  public record Writers(
      WriterFactory factory, OrderedWriter text, RecordWriter kept, List<RecordWriter> dropped)
      implements Closeable {
    /** Delivers to {@code first}, and then to the writers of the records that are dropped. */
    public Delivery beside(Delivery first) {
      return dropped.stream().<Delivery>map(each -> each).reduce(first, Delivery::and);
    }

    /** Ends the last files. */
    public void finish(Budget budget) throws IOException {
      kept.finish(budget);
      for (RecordWriter each : dropped) {
        each.finish(budget);
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(Stream.concat(Stream.of(kept), dropped.stream()).toArray(Closeable[]::new));
    }
  }

  /** Opens all outputs. If one is refused, closing {@code targets} takes back the others. */
  public Outputs(JobSettings job, Purpose purpose, Targets targets) throws IOException {
    this.writesRecords = purpose == Purpose.RECORDS;
    Writing writing = job.writing();
    this.job = job;

    this.kept =
        writing.resume()
            ? targets.openResumable(writing.output().place().orElseThrow())
            : targets.open(writing.output());
    History history = job.selection().history();
    if (history != null && history.remembers()) {
      kept.checkNothingIsLost();
    }
    this.duplicates =
        writing.duplicates() == null ? null : targets.open(Output.file(writing.duplicates()));
    this.removed = writing.removed() == null ? null : targets.open(Output.file(writing.removed()));
    this.stats = writing.stats() == null ? null : targets.openAlone(Output.file(writing.stats()));
  }

  /** Once the files are recognised, refuses names that do not suit them. */
  public void checkNames(Sources sources, Layout inputs) throws IOException {
    Writing writing = job.writing();
    if (writing.output() instanceof Output.DirectoryOutput) {
      names = OutputNames.of(job, sources.inputs());
    } else if (writing.output() instanceof Output.FileOutput file) {
      FileNames.checkColumns(file.path(), copiesRows(inputs));
      Overlaps.checkFormatStays(file.path(), sources.all(), copiesRows(inputs));
    }
    if (writing.duplicates() != null) {
      FileNames.checkColumns(writing.duplicates(), copiesDuplicates(inputs));
    }
    if (writing.removed() != null) {
      FileNames.checkTsv(writing.removed());
    }
    if (stats != null) {
      FileNames.checkColumns(requireNonNull(writing.stats()), false);
      // Only at this point is it certain that a stats file in an input's folder is not an input.
      stats.clear();
    }
  }

  /** Whether some records are rows of columns, which are copied at the end. */
  public boolean copiesAny(Layout inputs) {
    return copiesRows(inputs) || copiesDuplicates(inputs);
  }

  /** The memory that a thread needs to compress for all outputs. */
  public int compressorBytes(Sources sources) {
    Output output = job.writing().output();
    Stream<Compression> main =
        output instanceof Output.DirectoryOutput
            ? sources.inputs().stream().map(Router::compressionOf)
            : Stream.of(output.compression());
    return main.mapToInt(Compressor::memory).max().orElse(0)
        + Compressor.memory(compressionOf(job.writing().duplicates()))
        + Compressor.memory(compressionOf(job.writing().removed()));
  }

  public Writers writers(Agreement agreement, List<Source> inputs, Workspace work) {
    Layout layout = agreement.inputLayout();
    Limits limits = work.reader().limits();
    int threads = work.budget().threads();
    WriterFactory factory =
        new WriterFactory(
            job, work.reader().keys(), agreement.inputsArePlain(), agreement::inputLayout);
    Router router = requireNonNullElseGet(factory.shards(), () -> factory.files(names));
    // This pool uses the memory of the threads' buffers for text.
    PagePool rows =
        new PagePool(work.space(), new Budget((long) limits.chunkBytes() * threads, threads));
    OrderedWriter text = new OrderedWriter(kept, router, threads, limits);
    RecordWriter records =
        copiesRows(layout)
            ? factory.rows(kept, router, false, inputs, rows)
            : factory.text(text, false, limits);
    List<RecordWriter> dropped = new ArrayList<>();
    if (removed != null) {
      dropped.add(factory.removals(removed, true, threads, limits));
    }
    if (duplicates != null) {
      Router single =
          Router.single(
              compressionOf(job.writing().duplicates()), factory.renderer().ofDuplicates()::header);
      dropped.add(
          copiesDuplicates(layout)
              ? factory.rows(duplicates, single, true, inputs, rows)
              : factory.text(new OrderedWriter(duplicates, single, threads, limits), true, limits));
    }
    return new Writers(factory, text, records, dropped);
  }

  /** Where each input has an output of its own, a writer for one of them. */
  public RecordWriter writerOfOne(Writers all, int threads, Limits limits) {
    return all.factory()
        .text(all.text().beside(all.factory().files(names), threads), false, limits);
  }

  /** The name of an input's own output. */
  public String nameOf(Source input) {
    return requireNonNull(names).apply(input);
  }

  public Folder folder() {
    return kept;
  }

  /** The outputs for records that are dropped, by their options. */
  public Map<String, Target> reports() {
    Map<String, Target> reports = new HashMap<>();
    Optional.ofNullable(duplicates).ifPresent(target -> reports.put("duplicates", target));
    Optional.ofNullable(removed).ifPresent(target -> reports.put("removed", target));
    return reports;
  }

  /** The output, if the job resumes. */
  public Optional<ResumableTarget> resumable() {
    return kept instanceof ResumableTarget target ? Optional.of(target) : Optional.empty();
  }

  /** A writer for the lines of a report in place of the records. */
  public OrderedWriter lines(Workspace work) {

    return new OrderedWriter(
        kept,
        Router.single(job.writing().output().compression(), Bytes::new),
        work.budget().threads(),
        work.reader().limits());
  }

  public boolean isStream() {
    return kept.isStream();
  }

  /** Whether each record reaches its reader as soon as it is written. */
  public boolean streams() {
    return kept.isStream() && job.writing().output().compression() == Compression.NONE;
  }

  /** Makes the records so far durable, if the job needs that. */
  public void sync() throws IOException {
    kept.prepare();
  }

  /** Does all that can fail in writing the totals, and returns the step that publishes them. */
  public IORunnable prepareStats(Totals totals) throws IOException {
    Target target = stats;
    if (target == null) {
      return () -> {};
    }
    IORunnable writing =
        () -> {
          writeLine(totals.toJson(), target, compressionOf(job.writing().stats()));
          target.prepare();
        };
    if (target.isStream()) {
      return writing;
    }
    writing.run();
    return target::commit;
  }

  /** Writes a report in place of the records. */
  public void writeReport(String json) throws IOException {
    writeLine(json, kept, job.writing().output().compression());
  }

  private static void writeLine(String line, Target target, Compression compression)
      throws IOException {
    Slice text = Slice.of((line + "\n").getBytes(UTF_8));
    try (Compressor file = new Compressor(compression, target.create(""), 1)) {
      file.write(text, Compressor.prepare(compression, text, new Bytes()));
      file.finish();
    }
  }

  private boolean copiesRows(Layout inputs) {
    return writesRecords
        && inputs.rendering().isCopiedFor(job.writing())
        && job.writing().output().place().isPresent();
  }

  /**
   * Whether the duplicates are copied as rows. If the output has printed keys, the name of the
   * duplicates' file says whether it gets rows or keys.
   */
  private boolean copiesDuplicates(Layout inputs) {
    Path file = job.writing().duplicates();
    return inputs.rendering().isCopied()
        && file != null
        && (copiesRows(inputs) || FileNames.promisesColumns(file));
  }

  private static Compression compressionOf(@Nullable Path file) {
    return file == null ? Compression.NONE : Output.file(file).compression();
  }
}
