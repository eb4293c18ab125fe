package org.urlonce.read.unpack;

import java.util.concurrent.Semaphore;
import org.urlonce.read.Limits;
import org.urlonce.work.Ledger;

/**
 * The memory that readers which work side by side must share.
 *
 * @param windows the memory for decoders
 * @param firstWindow how much of it a decoder is first tried with
 * @param hugeRecords room for one record that is far longer than a chunk
 */
public record ReaderMemory(Ledger windows, long firstWindow, Semaphore hugeRecords) {
  /** Large enough for the window that zstd uses at its usual levels. */
  static final int LEAST_WINDOW = 3 << 20;

  /** The shared memory for this many readers. */
  public static ReaderMemory among(int readers, Limits limits) {
    long window =
        Math.min(limits.windowBytes(), Math.max(LEAST_WINDOW, limits.windowBytes() / readers));
    return new ReaderMemory(new Ledger(limits.windowBytes()), window, new Semaphore(1));
  }
}
