package org.urlonce.publish;

import java.io.Closeable;
import java.io.IOException;

/** An output of a run. If it is closed before it is committed, it leaves nothing behind. */
public interface Target extends Folder, Closeable {
  /** Does all that can fail, short of showing the output. A stream may be written to again. */
  void prepare() throws IOException;

  /** Whether it is written in place, and so is seen as it grows. */
  default boolean isStream() {
    return false;
  }

  /** Fails if committing would replace a file with records in it, or that of another run. */
  default void checkNothingIsLost() throws IOException {}

  /** A text by which {@link #holds} knows what has been written. */
  default String signature() throws IOException {
    return "";
  }

  /** Whether what is at its place now has this signature. */
  default boolean holds(String signature) throws IOException {
    return false;
  }

  /** Removes what the output would replace. */
  default void clear() throws IOException {}

  /** Shows the output under its name. */
  default void commit() throws IOException {}

  /** Takes back as much of a commit as was done, because it or another output's has failed. */
  default void revert() throws IOException {}
}
