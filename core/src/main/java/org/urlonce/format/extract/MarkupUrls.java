package org.urlonce.format.extract;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.work.Budget;

/** Takes the URLs out of HTML or XML. */
public record MarkupUrls() implements Extractor {
  /** What the code of a parser for markup takes of the process's memory. */
  static final int CODE_BYTES = 4 << 20;

  /** A text is in memory in several forms, some of them with two bytes for each character. */
  private static final int COPIES = 10;

  @Override
  public long codeBytes() {
    return CODE_BYTES;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget) {
    return new UrlLines() {
      private @Nullable MarkupLinks links;

      @Override
      protected boolean advance() throws IOException {
        links =
            links != null
                ? links
                : new MarkupLinks(content, budget.bytes() / COPIES, finder, false);
        return links.advance();
      }
    };
  }
}
