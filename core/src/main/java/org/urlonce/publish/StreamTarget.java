package org.urlonce.publish;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.output.ProxyOutputStream;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/** An output that is written in place: a caller's stream, a device or a named pipe. */
final class StreamTarget implements Target {
  private final OutputStream stream;
  private final boolean durable;
  private final Listener listener;
  private boolean told;

  private StreamTarget(OutputStream stream, boolean durable, Listener listener) {
    this.stream = stream;
    this.durable = durable;
    this.listener = listener;
  }

  static Target of(Disk disk, Output.StreamOutput output, boolean durable, Listener listener) {
    if (output.stream() instanceof FileOutputStream file) {
      // Unlike the stream, its channel can be interrupted and synced.
      return new StreamTarget(
          DiskFile.of(disk, file.getChannel(), output.name()), durable, listener);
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

          @Override
          public void close() {}
        };
    return new StreamTarget(named, durable, listener);
  }

  /** Appends, since a name such as /dev/fd/3 may stand for a file that the shell has opened. */
  static Target inPlace(Disk disk, Path path, boolean durable, Listener listener)
      throws IOException {
    return new StreamTarget(
        DiskFile.open(disk, path, path, StandardOpenOption.WRITE, StandardOpenOption.APPEND),
        durable,
        listener);
  }

  @Override
  public OutputStream create(String name) {
    if (!(stream instanceof DiskFile file) || file.hasReader()) {
      listener.outputBegins();
    }
    return stream instanceof DiskFile file ? file.lend() : stream;
  }

  @Override
  public void prepare() throws IOException {
    if (durable && stream instanceof DiskFile file) {
      if (file.holdsData()) {
        file.sync();
      }
      file.awaitTaken(this::tellOfWait);
    }
  }

  @Override
  public boolean isStream() {
    return true;
  }

  private void tellOfWait() {
    if (!told) {
      told = true;
      listener.notice(
          "waiting for the reader to take the output, since the store changes only after that");
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
