package org.urlonce.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;

/**
 * The first bytes of an input, of which more are read only when they are needed. How many there are
 * at any time depends on a pipe's pauses, so formats look at them through a {@link Start}.
 */
public interface Lookahead {
  /** Something that may refuse an input, and does nothing else. It may be begun many times. */
  interface Check {
    void run(Start start) throws IOException, BadRecordException;
  }

  /** The bytes so far. */
  Bytes bytes();

  /** Waits for more bytes and adds them. Returns false at the end of the input. */
  boolean more() throws IOException;

  /** Fails if there are more bytes than a head and a record may have. */
  default void checkLength() throws BadRecordException {}

  /**
   * Has a check made as soon as the bytes that it asks for have come. A pipe's first records need
   * not wait for that.
   */
  default void checkLater(Check check) throws IOException, BadRecordException {
    check.run(new Start(this));
  }

  /** Opens the input to be read at any place, or returns null if it is a pipe or compressed. */
  default @Nullable RandomFile openFile() throws IOException {
    return null;
  }

  /** The memory for what is read from that. */
  default long memory() {
    return 0;
  }
}
