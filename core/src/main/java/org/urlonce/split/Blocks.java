package org.urlonce.split;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;

/**
 * A local shuffle's messages for a cluster: an address, and a block of a kind and many messages.
 */
final class Blocks implements Iterator<Map.Entry<Integer, byte[]>> {
  /**
   * The first kind of block. The second has the index of a split's chunks, which goes through a
   * partition and back to the split.
   */
  private static final int MESSAGES = 0;

  private static final int BLOCK_BYTES = 32 << 10;

  /** The shuffle for each kind. */
  private final List<Shuffle> shuffles;

  private final Bytes buffer = new Bytes();
  private final Bytes block = new Bytes();
  private int kind;
  private int address = -1;
  private @Nullable ShuffleReader reader;
  private Map.@Nullable Entry<Integer, byte[]> next;

  Blocks(Shuffle... shuffles) throws IOException {
    this.shuffles = List.of(shuffles);
    this.next = read();
  }

  /** Gives the messages of each block to one of two handlers, by its kind. */
  static void unpack(Iterator<byte[]> blocks, IOConsumer<Slice> messages, IOConsumer<Slice> indexes)
      throws IOException {
    while (blocks.hasNext()) {
      Slice block = Slice.of(blocks.next());
      (block.takeVarInt() == MESSAGES ? messages : indexes).accept(block);
    }
  }

  @Override
  public boolean hasNext() {
    return next != null;
  }

  @Override
  public Map.Entry<Integer, byte[]> next() {
    Map.Entry<Integer, byte[]> current = next;
    if (current == null) {
      throw new NoSuchElementException();
    }
    next = Uncheck.get(this::read);
    return current;
  }

  private Map.@Nullable Entry<Integer, byte[]> read() throws IOException {
    Slice messages = new Slice();
    while (kind < shuffles.size()) {
      block.clearAndShrink(8 * BLOCK_BYTES);
      block.add(kind);
      while (reader != null && block.length() < BLOCK_BYTES && reader.next(messages)) {
        block.add(messages);
      }
      if (block.length() > 1) {
        return Map.entry(address, block.toArray());
      } else if (++address < shuffles.get(kind).addresses()) {
        reader = shuffles.get(kind).take(address, buffer);
      } else {
        kind++;
        address = -1;
        reader = null;
      }
    }
    return null;
  }
}
