package org.urlonce.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.Inbox;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.SpillRange;
import scala.Tuple2;

/** A local shuffle's messages as Spark's records: an address, and a block of many messages. */
final class Blocks implements Iterator<Tuple2<Integer, byte[]>> {
  private final Shuffle shuffle;
  private Iterator<SpillRange> stretches = Collections.emptyIterator();
  private @Nullable FrameReader frames;
  private @Nullable Tuple2<Integer, byte[]> next;

  Blocks(Shuffle shuffle) throws IOException {
    this.shuffle = shuffle;
    this.next = read();
  }

  @Override
  public boolean hasNext() {
    return next != null;
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    Tuple2<Integer, byte[]> block = next;
    if (block == null) {
      throw new NoSuchElementException();
    }
    try {
      next = read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return block;
  }

  private @Nullable Tuple2<Integer, byte[]> read() throws IOException {
    while (frames == null || !frames.next()) {
      if (!stretches.hasNext()) {
        Inbox inbox = shuffle.takeNext();
        if (inbox == null) {
          return null;
        }
        stretches = inbox.stretches().iterator();
      }
      frames = stretches.next().read(0);
    }
    byte[] block = new byte[frames.length()];
    frames.copyPayload(block, 0);
    return new Tuple2<>((int) frames.tag(), block);
  }
}
