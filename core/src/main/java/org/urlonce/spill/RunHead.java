package org.urlonce.spill;

import java.io.IOException;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** The first unread frame of one of a shuffle's runs. A frame's tag is its address. */
final class RunHead {
  static final long END = Long.MAX_VALUE;

  private final SpillFile tape;
  private final FrameReader frames;
  private long address;

  RunHead(SpillRange run, int readAhead) throws IOException {
    tape = run.tape();
    frames = run.read(readAhead);
    advance();
  }

  static long lowestAddress(List<RunHead> runs) {
    long lowest = END;
    for (RunHead run : runs) {
      lowest = Math.min(lowest, run.address);
    }
    return lowest;
  }

  SpillFile tape() {
    return tape;
  }

  long address() {
    return address;
  }

  long position() {
    return frames.position();
  }

  Slice payload(Slice into, Bytes overflow) throws IOException {
    return frames.payload(into, overflow);
  }

  void advance() throws IOException {
    address = frames.next() ? frames.tag() : END;
  }

  void skipTo(long wanted) throws IOException {
    while (address < wanted) {
      advance();
    }
  }
}
