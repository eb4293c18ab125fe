package org.urlonce.read.chunk;

import java.io.IOException;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Lines;
import org.urlonce.format.Splitter;

/** Finds where records start in the middle of a file, for one thread. */
public final class RecordStarts {
  private static final int FIRST_PROBE = 1 << 10;
  private static final int LARGEST_PROBE = 16 << 10;

  private final byte[] probe = new byte[LARGEST_PROBE];

  /**
   * The first start of a record at or after an offset past 0, or -1 if no line ends before the
   * bound.
   */
  public long next(RandomFile file, Splitter splitter, long offset, long bound) throws IOException {
    int size = splitter.guesses() ? LARGEST_PROBE : FIRST_PROBE;
    for (long at = offset - 1;
        offset < file.size();
        at += size - Lines.LONGEST_END, size = LARGEST_PROBE) {
      int length = (int) Math.min(size, file.size() - at);
      file.read(at, probe, 0, length);
      boolean last = at + length == file.size();
      int start = splitter.guessStart(probe, length, last);
      if (start > 0 || last) {
        return start > 0 ? at + start : file.size();
      } else if (at + length > bound + Lines.LONGEST_END) {
        return -1;
      }
    }
    return file.size();
  }
}
