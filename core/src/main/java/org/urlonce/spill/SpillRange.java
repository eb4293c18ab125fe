package org.urlonce.spill;

/** The frames between two positions of a file. */
public record SpillRange(SpillFile file, long start, long end) {
  public long bytes() {
    return end - start;
  }

  /** See {@link SpillFile#read}. */
  public FrameReader read(int readAhead) {
    return file.read(start, end, readAhead);
  }
}
