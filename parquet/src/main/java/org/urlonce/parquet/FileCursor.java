package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;

/** Reads a range of a file in order, through a small buffer. */
final class FileCursor extends InputStream {
  private final RandomFile file;
  private final long end;
  private final Slice buffered = new Slice().set(new byte[4 << 10], 0, 0);
  private long next;

  FileCursor(RandomFile file, long start, long end) throws EOFException {
    if (start < 0 || end < start || end > file.size()) {
      throw new EOFException("a column lies outside the file");
    }
    this.file = file;
    this.next = start;
    this.end = end;
  }

  long position() {
    return next - buffered.length();
  }

  long left() {
    return end - next + buffered.length();
  }

  @Override
  public int read() throws IOException {
    return fill() ? buffered.array[buffered.from++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    if (!fill()) {
      return -1;
    }
    count = Math.min(count, buffered.length());
    System.arraycopy(buffered.array, buffered.from, into, from, count);
    buffered.from += count;
    return count;
  }

  @Override
  public long skip(long count) {
    next += count - buffered.length();
    buffered.to = buffered.from;
    return count;
  }

  private boolean fill() throws IOException {
    if (buffered.isEmpty() && next < end) {
      int count = (int) Math.min(buffered.array.length, end - next);
      file.read(next, buffered.array, 0, count);
      buffered.set(buffered.array, 0, count);
      next += count;
    }
    return !buffered.isEmpty();
  }
}
