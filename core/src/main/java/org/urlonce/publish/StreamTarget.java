package org.urlonce.publish;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/** An output that is written in place: a caller's stream, a device or a named pipe. */
final class StreamTarget implements Target {
  private final OutputStream stream;
  private final boolean owned;
  private final boolean durable;

  private StreamTarget(OutputStream stream, boolean owned, boolean durable) {
    this.stream = stream;
    this.owned = owned;
    this.durable = durable;
  }

  static Target of(Disk disk, Output.StreamOutput output, boolean durable) {
    if (output.stream() instanceof FileOutputStream file) {
      // Unlike the stream, its channel can be interrupted and synced.
      return new StreamTarget(DiskFile.of(disk, file.getChannel(), output.name()), false, durable);
    }
    OutputStream named =
        new ProxyOutputStream(output.stream()) {
          @Override
          protected void afterWrite(int count) throws IOException {
            flush();
          }

          @Override
          protected void handleIOException(IOException e) throws IOException {
            throw UrlOnceException.about(output.name(), e);
          }
        };
    return new StreamTarget(named, false, durable);
  }

  /** Appends, since a name such as /dev/fd/3 may stand for a file that the shell has opened. */
  static Target inPlace(Disk disk, Path path, boolean durable) throws IOException {
    return new StreamTarget(
        DiskFile.open(disk, path, path, StandardOpenOption.WRITE, StandardOpenOption.APPEND),
        true,
        durable);
  }

  @Override
  public OutputStream create(String name) {
    return CloseShieldOutputStream.wrap(stream);
  }

  @Override
  public void prepare() throws IOException {
    if (durable && stream instanceof DiskFile file && file.holdsData()) {
      file.sync();
    }
  }

  @Override
  public void close() throws IOException {
    if (owned) {
      stream.close();
    }
  }
}
