package org.urlonce.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;

/**
 * The first bytes of an input, of which more are read only when they are needed. How many there are
 * at any time depends on a pipe's pauses, so formats look at them through a {@link Prefix}.
 */
public interface Lookahead {
  /** An input with no bytes. */
  Lookahead NOTHING =
      new Lookahead() {
        @Override
        public Bytes bytes() {
          return new Bytes();
        }

        @Override
        public boolean more() {
          return false;
        }
      };

  /** A check that may refuse an input and has no other effect. It may be restarted many times. */
  interface Check {
    void run(Prefix start) throws IOException, BadRecordException;
  }

  /** The bytes so far. */
  Bytes bytes();

  /** Waits for more bytes and adds them. Returns false at the end of the input. */
  boolean more() throws IOException;

  /** Fails if there are more bytes than a head and a record may have. */
  default void checkLength() throws BadRecordException {}

  /**
   * Runs a check as soon as the bytes that it asks for have arrived. A pipe's first records need
   * not wait for the check.
   */
  default void checkLater(Check check) throws IOException, BadRecordException {
    check.run(new Prefix(this));
  }

  /** Whether the input is a pipe, so that a wait for more bytes may hold up its records. */
  default boolean mayPause() {
    return false;
  }

  /** The sheet that the job has named in the input, or "". */
  default String sheet() {
    return "";
  }

  /** Opens the input for random access, or returns null if it is a pipe or compressed. */
  default @Nullable RandomFile openFile() throws IOException {
    return null;
  }

  /** The memory that may be used to read the file from {@link #openFile}. */
  default long memory() {
    return 0;
  }

  /**
   * Says about how many bytes an {@link Extractor} will make of the input, if its start tells that.
   */
  default void expectText(long bytes) {}
}
