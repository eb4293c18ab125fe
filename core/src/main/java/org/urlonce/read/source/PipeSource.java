package org.urlonce.read.source;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.disk.Disk;

/** A stream, named pipe or device: something that can be read only once. */
final class PipeSource extends Source {
  private final Disk disk;
  private final String name;
  private final IOSupplier<InputStream> opener;

  PipeSource(Disk disk, String name, IOSupplier<InputStream> opener, long marks) {
    super(marks);
    this.disk = disk;
    this.name = name;
    this.opener = opener;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return -1;
  }

  /** Besides counting, the wrapper hides {@code available()}, which fails on a pipe's channel. */
  @Override
  public InputStream open() throws IOException {
    InputStream pipe = opener.get();
    return new BulkInputStream() {
      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        int read = pipe.read(into, from, count);
        disk.countRead(Math.max(0, read));
        return read;
      }

      @Override
      public void close() throws IOException {
        pipe.close();
      }
    };
  }
}
