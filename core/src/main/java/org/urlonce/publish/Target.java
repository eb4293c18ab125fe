package org.urlonce.publish;

import java.io.Closeable;
import java.io.IOException;

/** An output of a run. If it is closed before it is committed, it leaves nothing behind. */
public interface Target extends Folder, Closeable {
  /** Does all that can fail, short of publishing the output. A stream may be written to again. */
  void prepare() throws IOException;

  /** Whether it is written in place, and so is seen as it grows. */
  default boolean isStream() {
    return false;
  }

  /** Fails if committing would replace a file with records in it, or the output of another run. */
  default void checkNothingIsLost() throws IOException {}

  /** A text that identifies the written file, so that {@link #holds} can recognise it later. */
  default String signature() throws IOException {
    return "";
  }

  /** Whether the file that is now at the output's path has this signature. */
  default boolean holds(String signature) throws IOException {
    return false;
  }

  /** Removes what the output would replace. */
  default void clear() throws IOException {}

  /** Publishes the output under its name. */
  default void commit() throws IOException {}

  /**
   * Takes back as much of a commit as was done, because this commit or another output's has failed.
   */
  default void revert() throws IOException {}
}
