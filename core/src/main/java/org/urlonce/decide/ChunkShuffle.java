package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.work.Turnstile;

/**
 * Takes messages for records, and hands them to each chunk during one replay. They may be posted
 * before it, or during it to later chunks.
 *
 * <p>A page for each chunk would take too much memory, so messages wait by <i>window</i> of chunks.
 * When the replay comes to a window, its threads sort that window's messages by chunk.
 *
 * <pre>
 * message = the low bits of the record's position (4 bytes), length, a number, bytes
 * </pre>
 */
public final class ChunkShuffle implements Closeable {
  /** So that a position in a window fits four bytes. */
  private static final int MOST_WINDOW_BITS = Integer.SIZE - 1 - Chunk.INDEX_BITS;

  private final Shuffle byWindow;
  private final Shuffle byChunk;
  private final int windowBits;

  /** A chunk passes when it has read its messages, which frees its address for the next window. */
  private final Turnstile read = new Turnstile();

  private final Turnstile sorted = new Turnstile();
  private volatile int openWindow = -1;
  private int openingWindow = -1;
  private long firstShare;
  private long nextShare;
  private long endOfShares;

  /** A shuffle for about so many chunks. */
  public ChunkShuffle(PagePool pool, long chunks, int threads) {
    // There are as many windows as chunks in one, but all threads must seldom wait for the next.
    long size =
        Math.min(Math.max((long) Math.sqrt((double) chunks), 32L * threads), pool.mostAddresses());
    this.windowBits = Math.min(MOST_WINDOW_BITS, Long.SIZE - Long.numberOfLeadingZeros(size - 1));
    this.byWindow = new Shuffle(pool);
    this.byChunk = new Shuffle(pool);
  }

  /**
   * Reads the start of a message, and returns the index of its record. Its body, which is the
   * number and the bytes, follows after its length.
   */
  static int takeRecord(Slice messages) {
    return Chunk.indexOf(messages.takeInt());
  }

  /** Reads a whole message, whatever record it is for. */
  static Slice takeBody(Slice messages) {
    messages.takeInt();
    return messages.takeSized(new Slice());
  }

  /** Reads the rest of a message that holds a number. */
  static long takeNumber(Slice messages) {
    messages.from++;
    return messages.takeVarLong();
  }

  /** After a replay that has stopped early, gives the body of each message that is left. */
  void drain(IOConsumer<Slice> handler) throws IOException {
    Bytes buffer = new Bytes();
    for (Shuffle shuffle : List.of(byChunk, byWindow)) {
      for (int address : shuffle.largestFirst()) {
        shuffle
            .take(address, buffer)
            .forEach(
                messages -> {
                  while (!messages.isEmpty()) {
                    handler.accept(takeBody(messages));
                  }
                });
      }
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(byWindow, byChunk);
  }

  /** The next writer whose messages for a window are to be sorted, or -1 if all are taken. */
  private synchronized long claimShare(int window) {
    if (openingWindow < window) {
      openingWindow = window;
      firstShare = endOfShares;
      endOfShares += byWindow.writers();
    }
    return nextShare < endOfShares ? nextShare++ : -1;
  }

  /** One thread's end of it. */
  public final class Port {
    private final ShuffleWriter far = byWindow.writer();
    private final ShuffleWriter near = byChunk.writer();
    private final Bytes buffer = new Bytes();

    private final int chunkMask = (1 << windowBits) - 1;
    private final int positionMask = (1 << (windowBits + Chunk.INDEX_BITS)) - 1;
    private int window = -1;

    /** Posts a number that is not negative. Not during the replay. */
    public void post(long position, long number) throws IOException {
      far.post(Chunk.numberOf(position) >>> windowBits, (int) position & positionMask, number);
    }

    /**
     * Posts a number and some bytes. During the replay, the caller must have entered an earlier
     * chunk than theirs.
     */
    void post(long position, long number, Slice bytes) throws IOException {
      int chunk = Chunk.numberOf(position);
      boolean isNear = chunk >>> windowBits == window;
      (isNear ? near : far)
          .post(
              isNear ? chunk & chunkMask : chunk >>> windowBits,
              (int) position & positionMask,
              number,
              bytes);
    }

    /** Begins the work on a chunk. The replay may skip its first chunks, but none after those. */
    void enter(Chunk chunk) throws IOException {
      window = chunk.number() >>> windowBits;
      if (openWindow < window) {
        int skipped = Math.max(0, (chunk.number() & chunkMask) - chunk.ticket());
        read.await(chunk.ticket() - (chunk.number() & chunkMask) + skipped);
        for (long share; (share = claimShare(window)) >= 0; sorted.pass(share)) {
          byWindow
              .takeFrom((int) (share - firstShare), window, buffer)
              .forEach(messages -> sort(messages, skipped));
        }
        sorted.await(endOfShares);
        openWindow = window;
      }
    }

    /** Gives a chunk its messages, some at a time. All that post to it must have done so. */
    void receive(Chunk chunk, IOConsumer<Slice> handler) throws IOException {
      byChunk.take(chunk.number() & chunkMask, buffer).forEach(handler);
      read.pass(chunk.ticket());
    }

    public void finish() {
      far.finish();
      near.finish();
    }

    private void sort(Slice messages, int skipped) throws IOException {
      while (!messages.isEmpty()) {
        int start = messages.from;
        int chunk = Chunk.numberOf(messages.takeInt());
        int length = messages.takeVarInt();
        messages.from += length;
        if (chunk >= skipped) {
          near.post(chunk, messages.array, start, messages.from - start);
        }
      }
    }
  }
}
