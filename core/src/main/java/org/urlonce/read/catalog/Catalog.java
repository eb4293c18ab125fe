package org.urlonce.read.catalog;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.recognize.Agreement;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.SourceReader;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.work.Workers;

/**
 * Recognises the format of each source of a job. Files are recognised before any work. A pipe is
 * opened only when its turn comes, since its writer may be busy with the pipe before it.
 */
public final class Catalog {
  /** The part of the memory that the heads may take. */
  private static final int HEADS_SHARE = 4;

  private final Parsing parsing;
  private final Purpose purpose;
  private final Listener listener;

  /** A file that is missing from a list of {@code --intersect} would drop records. */
  private final boolean maySkipLists;

  private List<Source> sources;
  private final Limits limits;
  private final Agreement agreement;

  /**
   * Each distinct head is held once, since thousands of files usually have only a few different
   * heads.
   */
  private final Map<Head, Head> heads = new ConcurrentHashMap<>();

  private final long mostHeadBytes;
  private final AtomicLong headBytes = new AtomicLong();

  public Catalog(JobSettings job, List<Source> sources, Limits limits, Purpose purpose) {
    List<String> inputs = sources.stream().filter(Source::isMain).map(Source::name).toList();
    this.parsing = job.parsing();
    this.sources = sources;
    this.limits = limits;
    this.purpose = purpose;
    this.listener = job.listener();
    this.maySkipLists = job.selection().intersect().isEmpty();
    this.mostHeadBytes =
        job.resources().wholeProcess()
            ? job.resources().memory().bytes() / HEADS_SHARE
            : Long.MAX_VALUE;
    this.agreement = new Agreement(job, purpose, inputs, sources.size() - inputs.size());
  }

  /**
   * Recognises all files: the inputs first, since how a list is read may depend on them. Returns
   * the sources, less those that a lenient job skips.
   */
  public List<Source> recognizeFiles() throws IOException {
    UnreadableFiles unreadable = new UnreadableFiles();
    Set<Source> skipped = new HashSet<>();
    // For a pipe, a late check can fail only after the options are checked. A file's failures are
    // held back too, so that both report the same error.
    Exception heldBack = null;
    boolean hasFailed = false;
    for (Source source :
        sources.stream()
            .filter(each -> !each.isPipe())
            .sorted(Comparator.comparing(each -> !each.isMain()))
            .toList()) {
      try {
        recognizeFile(source);
      } catch (UrlOnceException | UsageException e) {
        if (UnreadableFiles.isCauseOf(e)
            && parsing.lenient()
            && (source.isMain() || maySkipLists)) {
          listener.notice("skipped " + e.getMessage());
          skipped.add(source);
          agreement.skip(source.isMain(), source.isRecognized());
        } else if (UnreadableFiles.isCauseOf(e)) {
          unreadable.add(source, e);
          hasFailed |= !source.isRecognized();
        } else if (source.isRecognized() || hasFailed) {
          heldBack = requireNonNullElse(heldBack, e);
        } else {
          throw e;
        }
      }
    }
    unreadable.refuse(
        sources.size() > 1 && !parsing.lenient() && purpose != Purpose.KEYS
            ? ". --lenient skips such files"
            : "");
    Workers.rethrow(heldBack);
    sources = sources.stream().filter(source -> !skipped.contains(source)).toList();
    return sources;
  }

  private void recognizeFile(Source file) throws IOException {
    Workers.checkInterrupt();
    Heap.makeRoom(0);
    try (SourceReader reader = new SourceReader(file, limits.windowBytes(), 0, text -> text)) {
      readHead(reader).beginChecks();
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

  /** What the sources have in common, as far as they are recognised. */
  public Agreement agreement() {
    return agreement;
  }

  /** The memory that the heads take. */
  public long headBytes() {
    return headBytes.get();
  }

  public Parsing parsing() {
    return parsing;
  }

  /** Recognises a reader's pipe, and moves the reader to the first record. */
  public void recognize(SourceReader reader) throws IOException {
    HeadBuffer start = readHead(reader);
    start.beginChecks();
    reader.unread(start.bytes(), reader.source().head().length());
    if (reader.source().isExtracted()) {
      reader.extract(limits);
    }
  }

  private HeadBuffer readHead(SourceReader reader) throws IOException {
    Source source = reader.source();
    HeadBuffer start = new HeadBuffer(reader, limits);
    Head head;
    try {
      head = agreement.admit(source.name(), source.isMain(), reader.encoding().marked(), start);
    } catch (BadRecordException e) {
      throw e.in(source.name(), Layout.ofLines(), 0, start.bytes().array());
    }
    // A record's hashCode takes a while to set up, which a small job would notice.
    Head known = sources.size() > 1 ? heads.putIfAbsent(head, head) : null;
    if (known == null && headBytes.addAndGet(head.layout().heldBytes()) > mostHeadBytes) {
      long needed = HEADS_SHARE * (headBytes() / Math.max(1, heads.size())) * sources.size();
      throw new UrlOnceException(
          "the different headers of these "
              + sources.size()
              + " files need about --memory "
              + Size.mebibytes((needed + needed / 16) >> 20));
    }

    source.recognize(reader.encoding(), requireNonNullElse(known, head));

    return start;
  }
}
