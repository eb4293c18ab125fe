package org.urlonce.format.extract;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.LineStream;
import org.urlonce.work.Workers;

/** A stream with a line for each URL that is found. */
public abstract class UrlLines extends LineStream {
  /** About how many bytes of lines are made at once. */
  private static final int STEP_BYTES = 16 << 10;

  private Bytes lines = new Bytes();

  /** Subclasses give their text to this finder, which adds a line for each URL that it finds. */
  protected final UrlFinder finder = new UrlFinder(this::found);

  protected void found(Slice url) {
    lines.add(url).add('\n');
  }

  /** Shows the finder some more of the input, or returns false at its end. */
  protected abstract boolean advance() throws IOException;

  /** Whether more of the input is at hand, and need not be waited for. */
  protected boolean hasMoreAtHand() {
    return true;
  }

  @Override
  protected final boolean addLines(Bytes out) throws IOException {
    lines = out;
    while ((out.length() == 0 || (out.length() < STEP_BYTES && hasMoreAtHand())) && advance()) {
      Workers.checkInterrupt();
      Heap.makeRoom(0);
    }
    return out.length() > 0;
  }
}
