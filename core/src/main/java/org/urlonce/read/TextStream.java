package org.urlonce.read;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;

/** A source's text, opened at the first read, and so on the thread that reads it. */
final class TextStream implements PausingStream {
  private final Source source;
  private final long windowLimit;
  private @Nullable Text text;
  private volatile long rawPosition;
  private volatile Text.Encoding encoding = Text.Encoding.PLAIN;

  TextStream(Source source, long windowLimit) {
    this.source = source;
    this.windowLimit = windowLimit;
  }

  /** How many of the source's own bytes have been read. */
  long rawPosition() {
    return rawPosition;
  }

  /** Known after the first read. */
  Text.Encoding encoding() {
    return encoding;
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      return text().stream().read(into, from, count);
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public long skip(long count) throws IOException {
    try {
      return text().encoding().verbatim() ? text().stream().skip(count) : 0;
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public void close() throws IOException {
    if (text != null) {
      text.stream().close();
    }
  }

  private Text text() throws IOException {
    if (text == null) {
      text = source.decode(counted(source.open()), windowLimit);
      encoding = text.encoding();
    }
    return text;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the reading thread writes it.
  private InputStream counted(InputStream raw) {
    return new ProxyInputStream(raw) {
      @Override
      protected void afterRead(int count) {
        rawPosition += Math.max(0, count);
      }

      @Override
      public long skip(long count) throws IOException {
        long skipped = raw.skip(count);
        rawPosition += skipped;
        return skipped;
      }
    };
  }
}
