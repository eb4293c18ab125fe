package org.urlonce.spill;

import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/** The messages that a shuffle holds for one address. */
public record Inbox(int address, List<SpillRange> stretches) {
  public static final Inbox EMPTY = new Inbox(0, List.of());

  /** The most that is read at once. */
  private static final int READ_AHEAD = 256 << 10;

  public long bytes() {
    return stretches.stream().mapToLong(SpillRange::bytes).sum();
  }

  /**
   * Gives the messages to a reader, as slices that each hold a whole number of them.
   *
   * @param buffer the calling thread's own, to read into
   */
  public void read(Bytes buffer, IOConsumer<Slice> reader) throws IOException {
    Slice messages = new Slice();
    Bytes overflow = new Bytes();
    for (SpillRange stretch : stretches) {
      Workers.checkInterrupt();
      buffer.ensure((int) Math.min(stretch.bytes(), READ_AHEAD));
      FrameReader frames =
          new FrameReader(stretch.tape(), stretch.start(), stretch.end(), buffer.array());
      while (frames.next()) {
        reader.accept(frames.payload(messages, overflow));
      }
    }
  }
}
