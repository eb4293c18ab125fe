package org.urlonce.codec;

import java.io.IOException;
import org.urlonce.Size;
import org.urlonce.settings.Resources;

/** A file whose decoder needs more memory than it was given. */
public final class WindowException extends IOException {
  private static final long serialVersionUID = 1;

  /** Enough for gzip and bzip2, and for the default levels of zstd (up to 19) and xz. */
  public static final int LEAST_WINDOW = 10 << 20;

  private static final long LEAST_MEMORY = Resources.LEAST_PROCESS_MEMORY.bytes();
  private static final int MEMORY_PER_WINDOW = 6;

  private final String what;
  private final long memory;

  /** Says what a file has, and the memory of the whole process that this needs. */
  public WindowException(String what, long memory) {
    super(what + "; the job needs --memory " + Size.mebibytes((memory >> 20) + 1));
    this.what = what;
    this.memory = memory;
  }

  public String what() {
    return what;
  }

  public long memory() {
    return memory;
  }

  /** The most that a decoder may take, out of so much memory in all. */
  public static long limitOf(Size memory) {
    return Math.max(LEAST_WINDOW, (memory.bytes() - LEAST_MEMORY) / MEMORY_PER_WINDOW);
  }

  /** The memory in which a decoder may take so much. */
  public static long memoryFor(long window) {
    return LEAST_MEMORY + window * MEMORY_PER_WINDOW;
  }
}
