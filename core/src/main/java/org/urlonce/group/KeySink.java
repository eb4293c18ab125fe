package org.urlonce.group;

import java.io.IOException;
import org.urlonce.bytes.Slice;

/** Takes keys with their tallies, on one thread. What it is given is valid only during the call. */
public interface KeySink {
  /**
   * Takes one key.
   *
   * @param payload bytes that travel with the surviving occurrence; only sorting carries them
   */
  void accept(Slice key, Tally tally, Slice payload) throws IOException;

  /** Sorted keys come in ranges, which all threads' sinks share out, numbered in order from 0. */
  default void beginRange(int number) throws IOException {}

  default void endRange() throws IOException {}

  /** Called after this thread's last key. */
  default void finish() throws IOException {}
}
