package org.urlonce.read.unpack;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;
import org.urlonce.format.Extractor;
import org.urlonce.read.source.Source;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;

/** A source's text, opened at the first read, and so on the thread that reads it. */
final class TextStream implements PausingStream {
  private final Source source;
  private final long windowLimit;
  private final int threads;
  private final Closer closer = new Closer();
  private final CRC32C rawChecksum = new CRC32C();
  private @Nullable InputStream text;
  private volatile long rawPosition;
  private volatile Text.Encoding encoding = Text.Encoding.PLAIN;

  TextStream(Source source, long windowLimit, int threads) {
    this.threads = threads;
    this.source = source;
    this.windowLimit = windowLimit;
  }

  /** How many of the source's own bytes have been read. */
  long rawPosition() {
    return rawPosition;
  }

  /** The checksum of a compressed file's own bytes, once its text has ended. */
  int rawChecksum() {
    return (int) rawChecksum.getValue();
  }

  /** Known after the first read. */
  Text.Encoding encoding() {
    return encoding;
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      return text().read(into, from, count);
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public long skip(long count) throws IOException {
    try {
      InputStream opened = text();
      return encoding.verbatim() && !source.isExtracted() ? opened.skip(count) : 0;
    } catch (IOException e) {
      throw UrlOnceException.about(source.name(), e);
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private InputStream text() throws IOException {
    if (text == null) {
      Extractor extractor = source.isRecognized() ? source.head().extractor() : null;
      Text content =
          source.decode(
              counted(
                  source.isCompressed()
                      ? new CheckedInputStream(source.open(), rawChecksum)
                      : source.open()),
              windowLimit,
              threads);
      encoding = content.encoding();
      InputStream bytes = closer.add(content.stream());
      text =
          extractor == null
              ? bytes
              : closer.add(
                  extractor.lines(
                      bytes,
                      () -> closer.add(source.openRandom()),
                      new Budget(windowLimit, Math.max(1, threads))));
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
