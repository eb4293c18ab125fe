package org.urlonce.format;

import java.io.IOException;
import org.urlonce.bytes.Bytes;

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
}
