package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import org.urlonce.group.KeySink;

/** Gives verdicts on the groups that one thread drains. It is closed even after a failure. */
public interface GroupSink extends KeySink, Closeable {
  /** Closes what the range had open. The next range opens its own. */
  @Override
  default void endRange() throws IOException {
    close();
  }
}
