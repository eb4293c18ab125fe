package org.urlonce.format;

import java.io.IOException;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Bytes;

/** A stream that is made a few lines at a time, as an {@link Extractor} gives it. */
public abstract class LineStream extends BulkInputStream {
  private static final int KEPT_BYTES = 128 << 10;

  private final Bytes lines = new Bytes();
  private int next;

  /** Adds one line or more, or returns false at the end. */
  protected abstract boolean addLines(Bytes out) throws IOException;

  @Override
  public final int read(byte[] into, int from, int count) throws IOException {
    if (next == lines.length()) {
      next = 0;
      lines.clearAndShrink(KEPT_BYTES);
      if (!addLines(lines)) {
        return -1;
      }
    }
    count = Math.min(count, lines.length() - next);
    System.arraycopy(lines.array(), next, into, from, count);
    next += count;
    return count;
  }
}
