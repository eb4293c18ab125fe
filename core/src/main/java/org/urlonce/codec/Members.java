package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.BulkInputStream;

/**
 * The members of a gzip or bzip2 file as one stream. Zeros may follow a member, as tapes and block
 * devices leave them. Anything else must be a further member.
 */
final class Members extends BulkInputStream {
  private final PushbackInputStream file;
  private final IOFunction<PushbackInputStream, InputStream> opener;
  private @Nullable InputStream member;

  /** The opener's streams must leave the file just past their member, and not close it. */
  Members(PushbackInputStream file, IOFunction<PushbackInputStream, InputStream> opener)
      throws IOException {
    this.file = file;
    this.opener = opener;
    this.member = opener.apply(file);
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    while (member != null) {
      int read = member.read(into, from, count);
      if (read >= 0) {
        return read;
      }
      member.close();
      member = skipPadding() ? opener.apply(file) : null;
    }
    return -1;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(member, file);
  }

  /** Returns whether anything follows the padding. */
  private boolean skipPadding() throws IOException {
    int next = file.read();
    while (next == 0) {
      next = file.read();
    }
    if (next > 0) {
      file.unread(next);
    }
    return next > 0;
  }
}
