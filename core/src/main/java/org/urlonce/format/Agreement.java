package org.urlonce.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.History;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.settings.Writing;

/**
 * Has the inputs and lists of a job recognised, one by one, and sees to it that they suit each
 * other and the job's options.
 */
public final class Agreement {
  private final JobSettings job;
  private final Parsing parsing;
  private final List<String> inputs;
  private final Set<Format> listFormats = EnumSet.noneOf(Format.class);
  private final Kinds inputKinds = new Kinds();
  private final Kinds listKinds = new Kinds();
  private final boolean meansUrls;
  private final boolean hasLists;
  private int listsLeft;
  private int inputsLeft;
  private @Nullable Set<String> inputNames;
  private String firstInput = "";
  private @Nullable String listWithCells;
  private boolean someInputHasBareKeys;

  /** That of an output with the records of all inputs so far. */
  private volatile @Nullable Layout joined;

  /** What the inputs, or the lists, have been seen to hold. */
  private static final class Kinds {
    /** The error for the first whose keys are whole lines of fields, should they meet others. */
    @Nullable UsageException wholeLines;

    boolean other;
  }

  /**
   * For a job with inputs of these names, and so many files of lists.
   *
   * @param meansUrls whether keys are taken apart as URLs
   */
  public Agreement(JobSettings job, List<String> inputs, int lists, boolean meansUrls) {
    this.meansUrls = meansUrls;
    this.job = job;
    this.parsing = job.parsing();
    this.inputs = inputs;
    this.inputsLeft = inputs.size();
    this.listsLeft = lists;
    this.hasLists = lists > 0;
  }

  /** Reads the head of an input or list, which if {@code marked} began with a byte-order mark. */
  public Head admit(String name, boolean isInput, boolean marked, Lookahead start)
      throws IOException {
    Recognizer recognizer = new Recognizer(name, marked, start, meansUrls);
    Head head;
    try {
      head = isInput ? inputHead(recognizer) : listHead(name, recognizer);
    } catch (BadRecordException e) {
      throw e.in(name, "line", 0, start.bytes().array());
    }
    if (isInput) {
      inputsLeft--;
      addInput(name, head.layout(), recognizer.content());
      if (job.writing().addKey()
          && !job.writing().printKey()
          && !head.layout().isPlain()
          && recognizer.fields(head.layout()).contains(Layout.KEY_NAME)) {
        throw new UsageException(
            name + ": it has a field " + Layout.KEY_NAME + " already, so --add-key cannot add one");
      }
    } else {
      listsLeft--;
      listFormats.add(head.layout().format());
    }
    if (recognizer.content() != Content.EMPTY && (isInput || parsing.listFormat() == null)) {
      checkLikeMeetsLike(isInput ? inputKinds : listKinds, recognizer, head.layout());
    }
    if (listsLeft == 0 && (joined != null || inputsLeft == 0)) {
      OptionCheck options =
          new OptionCheck(
              job, inputFormat(), joined instanceof Extracted, inputsLeft > 0 ? firstInput : "");
      options.checkReading(joined != null, listFormats);
      if (!job.writing().printKey() && !forgets()) {
        options.checkWriting(job.writing());
      }
    }
    return head;
  }

  /** The layout of an output with the records of all inputs so far, or a stand-in. */
  public Layout inputLayout() {
    return requireNonNullElseGet(joined, Layout::ofLines);
  }

  /** Whether all inputs are known to be plain lists, in which each line has a key. */
  public boolean inputsArePlain() {
    return inputsLeft == 0 && inputLayout().isPlain() && job.sites().by() == null;
  }

  private Format inputFormat() {
    Layout known = joined;
    Format named =
        requireNonNullElse(
            parsing.format(), inputs.isEmpty() ? Format.LINES : Format.ofFile(inputs.get(0)));
    return known != null ? known.format() : named;
  }

  private Head inputHead(Recognizer recognizer) throws IOException, BadRecordException {
    return forgets()
        ? recognizer.keysToForget(parsing)
        : recognizer.input(
            parsing,
            meansUrls || job.selection().looksElsewhere(),
            hasLists && parsing.listFormat() == null);
  }

  private Head listHead(String name, Recognizer recognizer) throws IOException, BadRecordException {
    inputNames = requireNonNullElseGet(inputNames, () -> new HashSet<>(inputs));
    return recognizer.list(
        parsing,
        inputNames.contains(name),
        inputFormat(),
        joined instanceof Table table ? table : null);
  }

  private void addInput(String name, Layout layout, Content content) throws UrlOnceException {
    Layout sofar = joined;
    if (content == Content.EMPTY && layout.isPlain()) {
      // It may be an empty shard of a format that only content would have shown.
      return;
    } else if (sofar != null && layout.format() != sofar.format()) {
      throw new UsageException(
          firstInput
              + " is "
              + describe(sofar)
              + " but "
              + name
              + " is "
              + describe(layout)
              + "; inputs must have one format, which --glob can pick or --format can set");
    } else if (sofar == null || sofar.isEmpty()) {
      firstInput = name;
      joined = layout;
    } else if (!layout.isEmpty() && mixesRecords()) {
      Layout both = sofar.join(layout);
      if (both == null) {
        String what = layout.copier() != null ? "schemas" : "headers or separators";
        throw new UrlOnceException(
            firstInput
                + " and "
                + name
                + " have different "
                + what
                + ", so their rows cannot share an output");
      }
      if (layout.copierFor(job.writing()) != null && parsing.format() == null) {
        Partitions.checkSame(firstInput, name);
      }
      joined = both;
    }
  }

  private static String describe(Layout layout) {
    return layout instanceof Extracted ? "a sitemap or WARC" : layout.format().toString();
  }

  private boolean mixesRecords() {
    Writing writing = job.writing();
    boolean apart =
        writing.printKey() || writing.output() instanceof Output.DirectoryOutput || forgets();
    return !apart || writing.duplicates() != null;
  }

  private boolean forgets() {
    History history = job.selection().history();
    return history != null && history.forgets();
  }

  /** With no key, a line of JSON or of an index can equal only another such line. */
  private void checkLikeMeetsLike(Kinds kinds, Recognizer recognizer, Layout layout) {
    Parsing own = kinds.equals(inputKinds) ? parsing : parsing.ofLists();
    if (!recognizer.content().hasFields() || !(layout.isPlain() || own.keys().isEmpty())) {
      kinds.other = true;
    } else if (kinds.wholeLines == null) {
      kinds.wholeLines = recognizer.needsKey(layout);
    }
    boolean hasCells = layout.isPlain() && recognizer.startsWithCells();
    if (kinds.equals(inputKinds)) {
      someInputHasBareKeys |= !hasCells && (layout.isPlain() || parsing.keys().size() == 1);
    } else if (hasCells && !parsing.isCompound()) {
      listWithCells = recognizer.name();
    }
    if (listWithCells != null && someInputHasBareKeys) {
      throw new UsageException(
          listWithCells
              + ": its lines hold more than a URL; give --list-format tsv and the column with --list-key,"
              + " or --list-format lines");
    }
    if (inputKinds.wholeLines != null && listKinds.other) {
      throw inputKinds.wholeLines;
    } else if (listKinds.wholeLines != null && inputKinds.other) {
      throw listKinds.wholeLines;
    }
  }
}
