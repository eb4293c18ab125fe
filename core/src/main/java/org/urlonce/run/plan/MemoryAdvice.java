package org.urlonce.run.plan;

import java.io.IOException;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.recognize.AnyFormat;
import org.urlonce.read.source.LocalFinder;
import org.urlonce.read.source.Source;
import org.urlonce.read.source.Sources;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;

/**
 * Corrects the advice of a job that has stopped at the first file which needs more memory. A later
 * file, or a later step, may need more still.
 */
public final class MemoryAdvice {
  private MemoryAdvice() {}

  /** The same error, with the memory that is enough for all of the job's files. */
  public static UrlOnceException forAllFiles(UrlOnceException error, JobSettings job, Disk disk) {
    if (!(error.getCause() instanceof WindowException first)) {
      return error;
    }
    boolean copies = !job.writing().printKey() || job.writing().duplicates() != null;
    int outputs = job.writing().output() instanceof Output.ShardsOutput shards ? shards.count() : 1;
    long memory = first.memory();
    try (Heap.Limit heap = new Heap.Limit()) {
      heap.set(MemoryPlan.heapBeforePlan(job));
      for (Source source : Sources.of(job, new LocalFinder(disk)).all()) {
        if (!source.isPipe() && !source.isMember()) {
          try (RandomFile file = source.openRandom()) {
            Parsing parsing = source.isMain() ? job.parsing() : job.parsing().ofLists();
            memory =
                Math.max(
                    memory,
                    AnyFormat.memoryNeeded(
                        source.name(), file, parsing, source.isMain() && copies ? outputs : 0));
          }
        }
      }
    } catch (IOException anotherFault) {
      // The run with more memory will report it.
    }
    String advice = String.valueOf(new WindowException(first.what(), memory).getMessage());
    return new UrlOnceException(
        String.valueOf(error.getMessage()).replace(String.valueOf(first.getMessage()), advice),
        first);
  }
}
