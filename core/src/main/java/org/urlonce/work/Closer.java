package org.urlonce.work;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.IOUtils;

/** Closes many things, last added first, even if some fail. */
public final class Closer implements Closeable {
  private final Deque<Closeable> open = new ArrayDeque<>();

  public synchronized <T extends Closeable> T add(T closeable) {
    open.push(closeable);
    return closeable;
  }

  @Override
  public synchronized void close() throws IOException {
    Closeable[] all = open.toArray(new Closeable[0]);
    open.clear();
    IOUtils.close(all);
  }
}
