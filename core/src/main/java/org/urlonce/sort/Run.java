package org.urlonce.sort;

import java.util.List;
import org.urlonce.spill.SpillRange;

/**
 * Distinct keys in order, in a spill file.
 *
 * @param frames where they are
 * @param longest the most bytes that one key and its payload have
 * @param fences places from which the run can be read, in order
 */
record Run(SpillRange frames, long longest, List<Fence> fences) {
  /** The start of a frame, and its first key. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Fence(byte[] key, long position) {}

  Run withoutFences() {
    return new Run(frames, longest, List.of());
  }
}
