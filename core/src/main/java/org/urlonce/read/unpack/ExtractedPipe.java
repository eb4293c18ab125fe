package org.urlonce.read.unpack;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.IOUtils;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.read.source.Source;
import org.urlonce.work.Budget;

/**
 * The lines that an extractor makes of a pipe. The pipe's format is known only after its first
 * bytes have been read, so those bytes are replayed to the extractor.
 */
final class ExtractedPipe implements PausingStream {
  private final Source source;
  private final PausingStream pipe;
  private final InputStream lines;

  ExtractedPipe(Source source, byte[] start, PausingStream pipe, long memory) throws IOException {
    this.source = source;
    this.pipe = pipe;
    InputStream rest =
        new BulkInputStream() {
          @Override
          public int read(byte[] into, int from, int count) throws IOException {
            pipe.awaitMore(() -> {});
            pipe.stopClock();
            return pipe.read(into, from, count);
          }
        };
    try {
      this.lines =
          requireNonNull(source.head().extractor())
              .lines(
                  new SequenceInputStream(new ByteArrayInputStream(start), rest),
                  source::openRandom,
                  new Budget(memory, 1));
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      return lines.read(into, from, count);
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(lines, pipe);
  }
}
