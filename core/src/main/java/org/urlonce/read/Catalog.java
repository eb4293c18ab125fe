package org.urlonce.read;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.urlonce.bytes.Heap;
import org.urlonce.format.Agreement;
import org.urlonce.format.Head;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.work.Workers;

/**
 * Has each source of a job recognised. Files are done before any work. A pipe is opened only when
 * its turn comes, since its writer may be busy with the pipe before it.
 */
public final class Catalog {
  private final Parsing parsing;
  private final List<Source> sources;
  private final Limits limits;
  private final Agreement agreement;

  /** Thousands of shards share a few heads. */
  private final Map<Head, Head> heads = new ConcurrentHashMap<>();

  /** See {@link Agreement#Agreement}. */
  public Catalog(JobSettings job, List<Source> sources, Limits limits, boolean meansUrls) {
    List<String> inputs = sources.stream().filter(Source::isMain).map(Source::name).toList();
    this.parsing = job.parsing();
    this.sources = sources;
    this.limits = limits;
    this.agreement = new Agreement(job, inputs, sources.size() - inputs.size(), meansUrls);
  }

  /** Recognises all files: the inputs first, since a list may take after them. */
  public void recognizeFiles() throws IOException {
    for (boolean inputs : new boolean[] {true, false}) {
      for (Source source : sources) {
        if (source.isMain() == inputs && !source.isPipe()) {
          Workers.checkInterrupt();
          Heap.makeRoom(0);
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

  /** What the sources have in common, as far as they are recognised. */
  public Agreement agreement() {
    return agreement;
  }

  Parsing parsing() {
    return parsing;
  }

  /** Recognises a reader's source, and moves the reader to the first record. */
  void recognize(SourceReader reader) throws IOException {
    Source source = reader.source();
    HeadBuffer start = new HeadBuffer(reader, limits);
    Head head = agreement.admit(source.name(), source.isMain(), reader.encoding().marked(), start);
    // A record's hashCode takes a while to set up, which a small job would notice.
    source.recognize(
        reader.encoding(), sources.size() > 1 ? heads.computeIfAbsent(head, first -> first) : head);
    reader.unread(start.bytes(), head.length());
    if (source.isPipe() && source.isExtracted()) {
      reader.extract(limits);
    }
  }
}
