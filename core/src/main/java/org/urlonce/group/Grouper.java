package org.urlonce.group;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.work.Budget;

/** Takes any number of keys, and gives back each distinct one once, with its whole tally. */
public interface Grouper extends Closeable {
  /** A way in for one thread. */
  KeySink intake();

  /** Once all intakes are finished, gives the distinct keys to a sink on each of its threads. */
  void drain(Budget budget, Supplier<? extends KeySink> sinks) throws IOException;
}
