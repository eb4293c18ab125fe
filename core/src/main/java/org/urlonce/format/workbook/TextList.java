package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.SpillFile;
import org.urlonce.work.Workers;

/**
 * Texts that are kept in a spill file and looked up by index. A workbook of a million URLs has them
 * all among its shared texts, which may not fit in memory.
 */
final class TextList implements Closeable {
  private static final int BLOCK_BYTES = 2 << 10;
  private static final int CACHED_BLOCKS = 256;

  private final SpillFile file;
  private final Bytes open = new Bytes();
  private final Bytes room = new Bytes();
  private final byte[][] cache = new byte[CACHED_BLOCKS][];
  private final int[] cached = new int[CACHED_BLOCKS];

  /**
   * For each block, the index of its first text and its offset in the file. The last block is still
   * being filled, and is in memory.
   */
  private int[] firsts = new int[16];

  private long[] places = new long[16];
  private int blocks = 1;
  private int count;

  TextList(SpillFile file) {
    this.file = file;
    Arrays.fill(cached, -1);
  }

  String get(int number) throws IOException {

    int found = Arrays.binarySearch(firsts, 0, blocks, number);
    int block = found >= 0 ? found : -found - 2;
    Slice texts = block == blocks - 1 ? new Slice().set(open) : Slice.of(load(block));
    Slice text = new Slice();
    for (int skipped = firsts[block]; skipped <= number; skipped++) {
      texts.takeSized(text);
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  int size() {
    return count;
  }

  void add(String text) throws IOException {
    open.addSized(Slice.of(text.getBytes(UTF_8)));
    count++;
    if (open.length() >= BLOCK_BYTES) {
      Workers.checkInterrupt();
      Heap.makeRoom(0);
      if (blocks == firsts.length) {
        firsts = Heap.grow(firsts, 2 * blocks);
        places = Arrays.copyOf(places, 2 * blocks);
      }
      file.append(0, open);
      open.clear();
      firsts[blocks] = count;
      places[blocks++] = file.length();
    }
  }

  private byte[] load(int block) throws IOException {
    int slot = block % CACHED_BLOCKS;
    if (cached[slot] == block) {
      return cache[slot];
    }
    byte[] texts = file.frameAt(places[block]).payload(new Slice(), room).toArray();
    if (texts.length <= 2 * BLOCK_BYTES) {
      cached[slot] = block;
      cache[slot] = texts;
    }
    return texts;
  }
}
