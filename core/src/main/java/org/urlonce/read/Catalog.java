package org.urlonce.read;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.recognize.Agreement;
import org.urlonce.format.recognize.Purpose;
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
  private final List<Source> sources;
  private final Limits limits;
  private final Agreement agreement;

  /**
   * Each distinct head is held once, since thousands of shards usually have only a few different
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
    this.mostHeadBytes =
        job.resources().wholeProcess()
            ? job.resources().memory().bytes() / HEADS_SHARE
            : Long.MAX_VALUE;
    this.agreement = new Agreement(job, purpose, inputs, sources.size() - inputs.size());
  }

  /** Recognises all files: the inputs first, since how a list is read may depend on them. */
  public void recognizeFiles() throws IOException {
    // For a pipe, a late check can fail only after the options are checked. A file's failures are
    // held back too, so that both report the same error.
    List<Exception> refusals = new ArrayList<>();
    for (boolean inputs : new boolean[] {true, false}) {
      for (Source source : sources) {
        if (source.isMain() == inputs && !source.isPipe()) {
          Workers.checkInterrupt();
          Heap.makeRoom(0);
          try (SourceReader reader =
              new SourceReader(source, limits.windowBytes(), 0, text -> text)) {
            HeadBuffer start = readHead(reader);
            try {
              start.beginChecks();
            } catch (UrlOnceException | UsageException e) {
              refusals.add(e);
            }
          }
        }
      }
    }
    Workers.rethrow(refusals.isEmpty() ? null : refusals.get(0));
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

  Parsing parsing() {
    return parsing;
  }

  /** Recognises a reader's pipe, and moves the reader to the first record. */
  void recognize(SourceReader reader) throws IOException {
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
