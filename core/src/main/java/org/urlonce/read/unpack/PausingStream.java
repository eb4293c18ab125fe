package org.urlonce.read.unpack;

import java.io.Closeable;
import java.io.IOException;

/** A stream of bytes that can pause. */
public interface PausingStream extends Closeable {
  /** Reads some bytes. Returns -1 at the end, and 0 if they are slow in coming. */
  int read(byte[] into, int from, int count) throws IOException;

  /** Moves on by up to {@code count} bytes, if that can be done without reading them. */
  default long skip(long count) throws IOException {
    return 0;
  }

  /** Starts a timeout. Once it has run out, reads return 0 instead of waiting. */
  default void startClock() {}

  /** From now on, reads give what there is, and do not wait. */
  default void stopClock() {}

  /** Sleeps until a read would not return 0, and runs {@code whenIdle} if that takes a while. */
  default void awaitMore(Runnable whenIdle) throws IOException {}

  /** Called when the job is waiting for this stream's text. */
  default void noteWait() {}

  /** Reads a little ahead, before anyone needs the text. Returns false if it cannot. */
  default boolean runAhead() throws IOException {
    return false;
  }
}
