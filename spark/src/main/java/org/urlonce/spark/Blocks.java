package org.urlonce.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;
import scala.Tuple2;

/** A local shuffle's messages as Spark's records: an address, and a block of many messages. */
final class Blocks implements Iterator<Tuple2<Integer, byte[]>> {
  private static final int BLOCK_BYTES = 32 << 10;

  private final Shuffle shuffle;
  private final int addresses;
  private final Bytes buffer = new Bytes();
  private final Bytes block = new Bytes();
  private int address;
  private ShuffleReader reader;
  private @Nullable Tuple2<Integer, byte[]> next;

  Blocks(Shuffle shuffle) throws IOException {
    this.shuffle = shuffle;
    this.addresses = shuffle.addresses();
    this.reader = shuffle.take(0, buffer);
    this.next = read();
  }

  @Override
  public boolean hasNext() {
    return next != null;
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    Tuple2<Integer, byte[]> current = next;
    if (current == null) {
      throw new NoSuchElementException();
    }
    try {
      next = read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return current;
  }

  private @Nullable Tuple2<Integer, byte[]> read() throws IOException {
    Slice messages = new Slice();
    for (block.clearAndShrink(8 * BLOCK_BYTES);
        address < addresses;
        reader = shuffle.take(++address, buffer)) {
      while (block.length() < BLOCK_BYTES && reader.next(messages)) {
        block.add(messages);
      }
      if (block.length() > 0) {
        return new Tuple2<>(address, block.toArray());
      }
    }
    return null;
  }
}
