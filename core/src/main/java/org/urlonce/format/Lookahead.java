package org.urlonce.format;

import java.io.IOException;
import org.urlonce.bytes.Bytes;

/** The first bytes of an input, of which more are read only when they are needed. */
public interface Lookahead {
  /** The bytes so far. */
  Bytes bytes();

  /** Waits for more bytes and adds them. Returns false at the end of the input. */
  boolean more() throws IOException, BadRecordException;
}
