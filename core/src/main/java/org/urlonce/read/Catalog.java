package org.urlonce.read;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.Writing;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Content;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Recognizer;
import org.urlonce.format.Table;
import org.urlonce.work.Workers;

/**
 * Has each source of a job recognised, and sees to it that they suit each other and the job's
 * options. Files are done before any work. A pipe is opened only when its turn comes, since its
 * writer may be busy with the pipe before it.
 */
public final class Catalog {
  private final Job job;
  private final Parsing parsing;
  private final List<Source> sources;
  private final Limits limits;
  private final Set<Format> listFormats = EnumSet.noneOf(Format.class);
  private final Format namedFormat;
  private final Kinds inputKinds = new Kinds();
  private final Kinds listKinds = new Kinds();
  private int listsLeft;
  private int inputsLeft;
  private @Nullable Head previous;
  private @Nullable Set<String> inputNames;
  private volatile @Nullable Source firstInput;
  private volatile @Nullable Source firstWithRows;

  /** What the inputs, or the lists, have been seen to hold. */
  private static final class Kinds {
    /** The error for the first whose keys are whole lines of JSON, should they meet other keys. */
    @Nullable UsageException json;

    boolean other;
  }

  public Catalog(Job job, List<Source> sources, Limits limits) {
    this.job = job;
    this.parsing = job.parsing();
    this.sources = sources;
    this.limits = limits;
    this.inputsLeft = (int) sources.stream().filter(Source::isMain).count();
    this.listsLeft = sources.size() - inputsLeft;
    this.namedFormat =
        requireNonNullElse(
            parsing.format(),
            inputsLeft == 0 ? Format.LINES : Format.ofFile(sources.get(listsLeft).name()));
  }

  /** Recognises all files: the inputs first, since a list may take after them. */
  public void recognizeFiles() throws IOException {
    for (boolean inputs : new boolean[] {true, false}) {
      for (Source source : sources) {
        if (source.isMain() == inputs && !source.isPipe()) {
          Workers.checkInterrupt();
          try (SourceReader reader = new SourceReader(source, limits.windowBytes(), 0)) {
            recognize(reader);
          }
        }
      }
    }
  }

  /**
   * If the first source is a pipe, waits for its first record. That tells whether memory must be
   * kept for a decoder.
   */
  public void recognizeFirstPipe(SourceReaders readers) throws IOException {
    if (!sources.isEmpty() && sources.get(0).isPipe()) {
      recognize(readers.pipe(sources.get(0)));
    }
  }

  Parsing parsing() {
    return parsing;
  }

  /** The layout of the first input that is not empty, or a stand-in until there is one. */
  public Layout inputLayout() {
    Source first = firstWithRows != null ? firstWithRows : firstInput;
    return first != null ? first.layout() : new Layout.Plain(Format.LINES, parsing.rules());
  }

  /** The inputs' format. That of a pipe may yet turn out to be JSON Lines, if the job has a key. */
  public Format inputFormat() {
    Source first = firstInput;
    return first != null ? first.layout().format() : namedFormat;
  }

  /** Recognises a reader's source, and moves the reader to the first record. */
  void recognize(SourceReader reader) throws IOException {
    Source source = reader.source();
    HeadBuffer start = new HeadBuffer(reader, limits);
    Recognizer recognizer = new Recognizer(source.name(), reader.encoding().marked(), start);
    Head head;
    try {
      head = headOf(source, recognizer);
    } catch (BadRecordException e) {
      throw e.in(source.name(), 0, start.bytes().array());
    }

    // Thousands of shards share one head.
    previous = previous != null && head.equals(previous) ? previous : head;
    source.recognize(reader.encoding(), previous);

    if (source.isMain()) {
      inputsLeft--;
      addInput(source, recognizer.content());
    } else {
      listsLeft--;
      listFormats.add(head.layout().format());
    }
    checkJsonMeetsJson(source, recognizer);
    reader.unread(start.bytes(), head.length());
    if (listsLeft == 0 && (firstInput != null || inputsLeft == 0)) {
      checkOptions();
    }
  }

  private Head headOf(Source source, Recognizer recognizer) throws IOException, BadRecordException {
    History history = job.selection().history();
    if (!source.isMain()) {
      boolean isInput = inputNames().contains(source.name());
      return recognizer.list(
          parsing, isInput, inputFormat(), inputLayout() instanceof Table table ? table : null);
    }
    return history != null && history.forgets()
        ? recognizer.keysToForget(parsing)
        : recognizer.input(
            parsing, parsing.rules().normalize() || job.selection().looksElsewhere());
  }

  private Set<String> inputNames() {
    if (inputNames == null) {
      inputNames =
          sources.stream().filter(Source::isMain).map(Source::name).collect(Collectors.toSet());
    }
    return inputNames;
  }

  private void addInput(Source input, Content content) throws UrlOnceException {
    Format format = input.layout().format();
    if (content == Content.EMPTY && format.isPlain() && !parsing.keys().isEmpty()) {
      // It may be an empty shard of JSON Lines, which only content would have shown.
      return;
    }
    firstInput = requireNonNullElse(firstInput, input);
    if (format != inputFormat()) {
      throw new UsageException(
          firstInput.name()
              + " is "
              + inputFormat()
              + " but "
              + input.name()
              + " is "
              + format
              + "; --format reads all inputs alike");
    }
    if (input.layout() instanceof Table table && !table.isEmpty()) {
      Source first = requireNonNullElse(firstWithRows, input);
      firstWithRows = first;
      if (mixesRows() && !table.joins((Table) first.layout())) {
        throw new UrlOnceException(
            first.name()
                + " and "
                + input.name()
                + " have different headers or separators, so their rows cannot share an output");
      }
    }
  }

  private boolean mixesRows() {
    Writing writing = job.writing();
    History history = job.selection().history();
    boolean apart =
        writing.printKey()
            || writing.output() instanceof Output.DirectoryOutput
            || (history != null && history.forgets());
    return !apart || writing.duplicates() != null;
  }

  /** With no key, a line of JSON can equal only another such line. */
  private void checkJsonMeetsJson(Source source, Recognizer recognizer) {
    if (recognizer.content() == Content.EMPTY
        || (!source.isMain() && parsing.listFormat() != null)) {
      return;
    }
    Kinds kinds = source.isMain() ? inputKinds : listKinds;
    if (recognizer.content() != Content.JSON_OBJECTS || !source.layout().format().isPlain()) {
      kinds.other = true;
    } else if (kinds.json == null) {
      kinds.json = recognizer.needsKey();
    }
    if (inputKinds.json != null && listKinds.other) {
      throw inputKinds.json;
    } else if (listKinds.json != null && inputKinds.other) {
      throw listKinds.json;
    }
  }

  private void checkOptions() {
    boolean mayBeJson = firstInput == null && !parsing.keys().isEmpty();
    Set<Format> inputs = Set.of(mayBeJson ? Format.JSONL : inputFormat());
    Set<Format> all = EnumSet.copyOf(inputs);
    all.addAll(listFormats);
    require(
        !parsing.keys().isEmpty(),
        parsing.listKeys().isEmpty() ? all : inputs,
        "--key",
        Format.CSV,
        Format.TSV,
        Format.JSONL);
    require(parsing.delimiter() != null, all, "--delimiter", Format.CSV, Format.TSV);
    require(parsing.escape() != null, all, "--escape", Format.CSV);
    require(parsing.noHeader(), all, "--no-header", Format.CSV, Format.TSV);
    require(parsing.lenient(), all, "--lenient", Format.CSV, Format.TSV, Format.JSONL);
    if (!parsing.listKeys().isEmpty()
        && !listFormats.isEmpty()
        && listFormats.stream().allMatch(Format::isPlain)) {
      throw new UsageException(
          "--list-key has no meaning for a plain list; if it is csv, tsv or jsonl, say so with --list-format");
    }
    if (inputFormat() == Format.JSONL && job.writing().count() && !job.writing().printKey()) {
      throw new UsageException("a count cannot stand before a JSON object; add --print-key");
    }
  }

  private void require(boolean given, Set<Format> formats, String option, Format... suited) {
    if (given && Collections.disjoint(formats, List.of(suited))) {
      String names =
          Arrays.stream(suited).map(Format::toString).collect(Collectors.joining(" or "));
      throw new UsageException(
          option
              + " has no meaning for "
              + inputFormat()
              + " input; if it is "
              + names
              + ", say so with --format");
    }
  }
}
