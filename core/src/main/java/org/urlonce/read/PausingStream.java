package org.urlonce.read;

import java.io.Closeable;
import java.io.IOException;

/** A stream of bytes that can pause. */
interface PausingStream extends Closeable {
  /** Reads some bytes. Returns -1 at the end, and 0 if they are slow in coming. */
  int read(byte[] into, int from, int count) throws IOException;

  /** Moves on by up to so many bytes, if that can be done without reading them. */
  default long skip(long count) throws IOException {
    return 0;
  }

  /** Starts the time after which reads return 0 and no longer wait. */
  default void startClock() {}

  /** From now on, reads give what there is, and do not wait. */
  default void stopClock() {}

  /** Sleeps until a read would not return 0, and says so if that takes a while. */
  default void awaitMore(Runnable whenIdle) throws IOException {}

  /** Hears that the job is waiting for this stream's text. */
  default void noteWait() {}

  /** Takes a short step ahead, before anyone needs that text. Returns false if it cannot. */
  default boolean runAhead() throws IOException {
    return false;
  }
}
