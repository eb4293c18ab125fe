package org.urlonce.spill;

/** The frames between two positions of a tape. */
public record SpillRange(SpillFile tape, long start, long end) {
  public long bytes() {
    return end - start;
  }

  /** See {@link SpillFile#read}. */
  public FrameReader read(int readAhead) {
    return tape.read(start, end, readAhead);
  }
}
