package org.urlonce.read.chunk;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.SpillFile;

/**
 * A file of stored chunks. It is deleted as soon as all of them have been read for the last time,
 * so the output can have its room, on the disk and in the system's cache.
 */
final class Segment {
  final SpillFile file;
  private final AtomicInteger held = new AtomicInteger();

  Segment(SpillFile file) {
    this.file = file;
  }

  /** How many of its chunks are still needed. */
  int chunks() {
    return held.get();
  }

  /** Stores a chunk, and returns its length. */
  int append(Bytes head, Slice... rest) throws IOException {
    held.incrementAndGet();
    return file.append(0, head, rest);
  }

  /** Says that one of its chunks is never read again. */
  void release() throws IOException {
    if (held.decrementAndGet() == 0) {
      file.close();
    }
  }
}
