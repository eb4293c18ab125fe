package org.urlonce.spill;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.IOUtils;
import org.urlonce.bytes.Bytes;

/**
 * Sorts small messages by the address that they are sent to, such as a hash partition. They stay in
 * a {@link PagePool} as long as it has room. Addresses count from 0, and may be read in any order,
 * by several threads at once.
 */
public final class Shuffle implements Closeable {
  private final PagePool pool;
  private final List<ShuffleWriter> writers = new CopyOnWriteArrayList<>();

  public Shuffle(PagePool pool) {
    this.pool = pool;
  }

  /** A writer for the calling thread. */
  public ShuffleWriter writer() {
    ShuffleWriter writer = new ShuffleWriter(pool);
    writers.add(writer);
    return writer;
  }

  /** The most that fits one page. */
  public int pageRoom() {
    return pool.pageBytes - PagePool.PAGE_HEADER;
  }

  /** No message has this address or a higher one. */
  public int addresses() {
    return writers.stream().mapToInt(ShuffleWriter::addresses).max().orElse(0);
  }

  /** The size of the messages for an address that is complete. */
  public long bytes(int address) {
    long bytes = 0;
    for (ShuffleWriter writer : writers) {
      bytes += writer.bytes(address);
    }
    return bytes;
  }

  /**
   * The addresses that have messages, the largest first, so that no thread is left alone with it at
   * the end.
   */
  public int[] largestFirst() {
    long[] sizes = new long[addresses()];
    // The size is in the high bits, coarsely: of about equal ones, low addresses are the ones in
    // memory.
    Arrays.setAll(
        sizes, address -> (long) Long.numberOfLeadingZeros(bytes(address)) << 32 | address);
    Arrays.sort(sizes);
    return Arrays.stream(sizes)
        .filter(size -> size >>> 32 < Long.SIZE)
        .mapToInt(size -> (int) size)
        .toArray();
  }

  /**
   * Takes the messages for an address that is complete, and frees their memory as they are read.
   *
   * @param buffer the calling thread's own, to read into
   */
  public ShuffleReader take(int address, Bytes buffer) {
    return new ShuffleReader(pool, writers.iterator(), address, false, buffer);
  }

  /** As {@link #take}, but they can be read again once the reader has come to its end. */
  public ShuffleReader peek(int address, Bytes buffer) {
    return new ShuffleReader(pool, writers.iterator(), address, true, buffer);
  }

  /** How many writers there are so far. */
  public int writers() {
    return writers.size();
  }

  /** As {@link #take}, for the messages of one writer. */
  public ShuffleReader takeFrom(int writer, int address, Bytes buffer) {
    return new ShuffleReader(pool, List.of(writers.get(writer)).iterator(), address, false, buffer);
  }

  @Override
  public void close() throws IOException {
    Closeable[] all =
        writers.stream().map(writer -> (Closeable) writer::close).toArray(Closeable[]::new);
    writers.clear();
    IOUtils.close(all);
  }
}
