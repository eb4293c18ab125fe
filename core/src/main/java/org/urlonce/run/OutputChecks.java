package org.urlonce.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.Writing;
import org.urlonce.read.FileSource;
import org.urlonce.read.Source;

/** Refuses outputs that would destroy something that cannot be made again. */
final class OutputChecks {
  private OutputChecks() {}

  static void check(Job job, Sources sources) throws IOException {
    Writing writing = job.writing();
    refuseInput("--duplicates", writing.duplicates(), sources);
    refuseInput("--stats", writing.stats(), sources);
    if (job.selection().history() != null
        && writing.output() instanceof Output.FileOutput file
        && Files.isRegularFile(file.path())
        && Files.size(file.path()) > 0) {
      throw new UrlOnceException(
          file.path()
              + ": is not empty, and the store may count its URLs as seen, so replacing it could lose them for good; name a new file");
    }
  }

  private static void refuseInput(String option, @Nullable Path output, Sources sources)
      throws IOException {
    if (output == null || !Files.isRegularFile(output)) {
      return;
    }
    for (Source source : sources.all()) {
      if (source instanceof FileSource file && Files.isSameFile(output, file.path())) {
        throw new UsageException(output + ": " + option + " would replace an input");
      }
    }
  }
}
