package org.urlonce.format.recognize;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Lookahead;
import org.urlonce.format.MismatchException;
import org.urlonce.format.PartitionFolders;
import org.urlonce.format.Rendering;
import org.urlonce.format.table.Table;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.settings.Writing;

/**
 * Passes the inputs and lists of a job to a {@link Recognizer}, one by one, and checks that they
 * suit each other and the job's options.
 */
public final class Agreement {
  private final JobSettings job;
  private final Parsing parsing;
  private final List<String> inputs;
  private final Set<Format> listFormats = EnumSet.noneOf(Format.class);
  private final Set<Format> inputFormats = EnumSet.noneOf(Format.class);
  private final boolean writesRecords;
  private final boolean meansUrls;
  private final boolean hasLists;
  private final FileNames outputNames;
  private int listsLeft;
  private int inputsLeft;
  private @Nullable Set<String> inputNames;
  private String firstInput = "";
  private boolean onlyUrls;
  private boolean hasSkipped;

  /** The layout of an output with the records of all inputs so far. */
  private volatile @Nullable Layout joined;

  /** For a job with these inputs. {@code lists} is the number of files that its lists have. */
  public Agreement(JobSettings job, Purpose purpose, List<String> inputs, int lists) {
    this.job = job;
    this.parsing = job.parsing();
    this.writesRecords = purpose == Purpose.RECORDS && !forgets();
    this.meansUrls = purpose == Purpose.URLS || job.meansUrls();
    this.inputs = inputs;
    this.inputsLeft = inputs.size();
    this.listsLeft = lists;
    this.hasLists = lists > 0;
    this.outputNames = new FileNames(job.writing(), inputs);
  }

  /**
   * Reads the head of an input or list. {@code marked} says that it began with a byte-order mark.
   */
  public Head admit(String name, boolean isInput, boolean marked, Lookahead start)
      throws IOException, BadRecordException {
    Recognizer recognizer =
        new Recognizer(
            name,
            marked,
            start,
            meansUrls,
            job.resources().tempDirectory().toString(),
            job.listener()::notice);
    Head head = isInput ? admitInput(name, recognizer) : admitList(name, recognizer);
    if (!start.sheet().isEmpty() && !recognizer.isWorkbook()) {
      throw new UrlOnceException(
          name
              + ": no such file, since what it lies in is read as no folder, zip archive or workbook");
    }
    checkOptions();
    return head;
  }

  /** Notes that a file is not read, which may have shown only after it was admitted. */
  public void skip(boolean isInput, boolean wasAdmitted) {
    hasSkipped = true;
    inputsLeft -= isInput && !wasAdmitted ? 1 : 0;
    listsLeft -= !isInput && !wasAdmitted ? 1 : 0;
    checkOptions();
  }

  private void checkOptions() {
    // Where formats may mix, a later input may be the one that an option is for.
    if (listsLeft == 0 && (inputsLeft == 0 || (joined != null && !formatsMix()))) {
      OptionCheck options =
          new OptionCheck(job, inputFormat(), onlyUrls, inputsLeft > 0 ? firstInput : "");
      options.checkReading(
          inputFormats, listFormats, hasSkipped || inputs.size() != 1 || !isNamed(inputs.get(0)));
      if (writesRecords && !job.writing().printKey()) {
        options.checkWriting(job.writing());
      }
    }
  }

  /** Whether the job names an input itself, and not a directory or archive that holds it. */
  private boolean isNamed(String input) {
    return job.inputs().stream()
        .anyMatch(
            each ->
                each instanceof Input.StreamInput
                    || (each instanceof Input.FileInput file
                        && file.path().toString().equals(input)));
  }

  /**
   * The layout of an output with the records of all inputs so far, or plain lines if none is known.
   */
  public Layout inputLayout() {
    return requireNonNullElseGet(joined, Layout::ofLines);
  }

  /** Whether all inputs are known to be plain files, in which each line has a key. */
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

  private Head admitInput(String name, Recognizer recognizer)
      throws IOException, BadRecordException {
    Head head =
        forgets()
            ? recognizer.keysToForget(parsing)
            : recognizer.input(
                parsing,
                meansUrls || job.selection().looksElsewhere(),
                hasLists && parsing.listFormat() == null);
    Layout layout = head.layout();
    inputsLeft--;
    // Ignore an empty plain file: it may be one file of a format that only content can show.
    if (!recognizer.isEmpty() || !layout.isPlain()) {
      join(name, head);
    }
    if (layout.isPlain()
        && !recognizer.isEmpty()
        && !parsing.fields().where().isEmpty()
        && formatsMix()) {
      throw new UsageException(name + ": --where needs a field, and a plain file has none");
    }
    if (writesRecords && !recognizer.isEmpty()) {
      outputNames.checkRecords(head, recognizer::firstLine);
    }
    if (job.writing().addKey()
        && !job.writing().printKey()
        && !layout.isPlain()
        && layout.names(recognizer.firstLine()).contains(Rendering.KEY_NAME)) {
      throw new UsageException(
          name
              + ": it has a field "
              + Rendering.KEY_NAME
              + " already, so --add-key cannot add one");
    }
    return head;
  }

  private Head admitList(String name, Recognizer recognizer)
      throws IOException, BadRecordException {
    inputNames = requireNonNullElseGet(inputNames, () -> new HashSet<>(inputs));
    Head head =
        recognizer.list(
            parsing,
            inputNames.contains(name),
            inputFormat(),
            joined instanceof Table table ? table : null);
    listsLeft--;
    listFormats.add(head.layout().format());
    return head;
  }

  private void join(String name, Head head) throws UrlOnceException {
    Layout sofar = joined;
    Layout layout = head.layout();
    boolean isUrls = head.extractor() != null && layout.isPlain();
    inputFormats.add(layout.format());
    if (sofar != null && layout.format() != sofar.format() && !formatsMix()) {
      throw new UsageException(
          firstInput
              + " is "
              + describe(sofar, onlyUrls)
              + " but "
              + name
              + " is "
              + describe(layout, isUrls)
              + "; inputs must have one format, which --glob can pick or --format can set, unless you give --print-key or --extract");
    } else if (sofar == null || sofar.isEmpty() || (sofar.isPlain() && !layout.isPlain())) {
      onlyUrls = isUrls;
      firstInput = name;
      joined = layout;
    } else if (!layout.isEmpty() && mixesRecords()) {
      try {
        joined = sofar.join(layout);
      } catch (MismatchException e) {
        throw new UrlOnceException(
            firstInput
                + " and "
                + name
                + " have "
                + e.getMessage()
                + ", so their rows cannot share an output");
      }
      if (layout.rendering().isCopiedFor(job.writing()) && parsing.format() == null) {
        PartitionFolders.checkSame(firstInput, name, layout.names(new Slice()));
      }
    }
  }

  private static String describe(Layout layout, boolean isUrls) {
    return isUrls ? "a sitemap or WARC" : layout.format().toString();
  }

  /**
   * Whether inputs may differ in format. They may if no whole records are written, since keys look
   * the same whatever file they come from.
   */
  private boolean formatsMix() {
    return !writesRecords || (job.writing().printKey() && job.writing().duplicates() == null);
  }

  private boolean mixesRecords() {
    Writing writing = job.writing();
    boolean apart = writing.printKey() || writing.output() instanceof Output.DirectoryOutput;
    return writesRecords && (!apart || writing.duplicates() != null);
  }

  private boolean forgets() {
    return job.selection().store().forgets();
  }
}
