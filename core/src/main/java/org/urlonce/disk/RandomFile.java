package org.urlonce.disk;

import java.io.Closeable;
import java.io.IOException;

/** A file that can be read at any place, by several threads at once. */
public interface RandomFile extends Closeable {
  long size();

  /** Reads bytes that lie within its size. */
  void read(long position, byte[] into, int from, int count) throws IOException;
}
