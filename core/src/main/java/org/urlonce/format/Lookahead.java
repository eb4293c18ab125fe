package org.urlonce.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;

/** The first bytes of an input, of which more are read only when they are needed. */
public interface Lookahead {
  /** The bytes so far. */
  Bytes bytes();

  /** Whether those are all. */
  boolean isWhole();

  /**
   * Adds a byte or more, up to this length or a pause in a pipe, whatever the limit on a record.
   */
  void fill(int length) throws IOException;

  /** Waits for more bytes and adds them. Returns false at the end of the input. */
  boolean more() throws IOException, BadRecordException;

  /** Opens the input to be read at any place, or returns null if it is a pipe or compressed. */
  default @Nullable RandomFile openFile() throws IOException {
    return null;
  }

  /** The memory for what is read from that. */
  default long memory() {
    return 0;
  }
}
