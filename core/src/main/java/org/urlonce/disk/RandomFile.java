package org.urlonce.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.urlonce.bytes.BulkInputStream;

/** A file that can be read at any offset, by several threads at once. */
public interface RandomFile extends Closeable {
  /** A file that is held in memory. */
  static RandomFile of(byte[] bytes) {
    return new RandomFile() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public void read(long position, byte[] into, int from, int count) {
        System.arraycopy(bytes, (int) position, into, from, count);
      }

      @Override
      public void close() {}
    };
  }

  long size();

  /** Reads bytes that lie within its size. */
  void read(long position, byte[] into, int from, int count) throws IOException;

  /** The bytes between two offsets as a stream. Closing the stream closes the file. */
  default InputStream stream(long start, long end) {
    return new BulkInputStream() {
      private long position = start;

      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        int length = (int) Math.min(count, end - position);
        RandomFile.this.read(position, into, from, length);
        position += length;
        return length == 0 && position == end ? -1 : length;
      }

      @Override
      public long skip(long count) {
        long length = Math.min(count, end - position);
        position += length;
        return length;
      }

      @Override
      public void close() throws IOException {
        RandomFile.this.close();
      }
    };
  }
}
