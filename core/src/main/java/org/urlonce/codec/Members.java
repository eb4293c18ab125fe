package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.BulkInputStream;

/**
 * The members of a gzip or bzip2 file as one stream. Zeros may follow the last member, as tapes and
 * block devices leave them. Anything else must be a further member.
 */
final class Members extends BulkInputStream {
  private final PushbackInputStream file;
  private final List<IOSupplier<InputStream>> readers;
  private int turn;
  private @Nullable InputStream member;

  /**
   * The {@code readers} take turns. Each reads some members, leaves the file just past them, and
   * does not close the file.
   */
  Members(PushbackInputStream file, List<IOSupplier<InputStream>> readers) throws IOException {
    this.file = file;
    this.readers = readers;
    this.member = readers.get(0).get();
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    while (member != null) {
      int read = member.read(into, from, count);
      if (read >= 0) {
        return read;
      }
      member.close();
      turn = (turn + 1) % readers.size();
      member = skipPadding() ? readers.get(turn).get() : null;
    }
    return -1;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(member, file);
  }

  /** Returns whether a member follows. */
  private boolean skipPadding() throws IOException {
    int first = file.read();
    if (first > 0) {
      file.unread(first);
    }
    for (int next = first; first == 0 && next >= 0; next = file.read()) {
      if (next > 0) {
        // The zeros may have replaced members, and gzip itself stops at them.
        throw new IOException("it has zeros between its members");
      }
    }
    return first > 0;
  }
}
