package org.urlonce.spill;

/** The frames between two positions of a tape. */
public record Stretch(Tape tape, long start, long end) {
  public long bytes() {
    return end - start;
  }

  /** See {@link Tape#read}. */
  public Frames read(int readAhead) {
    return tape.read(start, end, readAhead);
  }
}
