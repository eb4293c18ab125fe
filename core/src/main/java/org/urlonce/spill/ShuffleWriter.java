package org.urlonce.spill;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.work.Workers;

/**
 * One thread's way into a {@link Shuffle}. It gathers messages, and when full writes them out as a
 * run in address order.
 *
 * <p>Messages fill the buffer from the front, each after its length. Their entries, a word each of
 * address and offset, fill it from the back. As much again stays free between, to sort those in.
 */
public final class ShuffleWriter {
  private static final int FRAME_BYTES = 32 << 10;
  private static final int DIGIT_BITS = 12;
  private static final int LONGEST_LENGTH = 5;

  /** Messages whose cache misses overlap. */
  private static final int BATCH = 32;

  private final Shuffle shuffle;
  private final SpillFile tape;
  private final int capacity;
  private final int fanIn;
  private final Bytes frame = new Bytes();
  private final Slice message = new Slice();
  private final List<Run> runs = new ArrayList<>();

  private byte[] buffer = {};
  private int used;
  private int count;
  private int addressBits;
  private long frameAddress;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private int touched;

  /** A run that {@code level} rounds of merging have made. */
  private record Run(SpillRange frames, int level) {}

  ShuffleWriter(Shuffle shuffle, SpillFile tape, int capacity, int fanIn) {
    this.shuffle = shuffle;
    this.tape = tape;
    this.capacity = capacity;
    this.fanIn = fanIn;
  }

  /** Posts a message made of {@code head} and then {@code body}. It must tell its own end. */
  public void post(int address, Bytes head, Slice body) throws IOException {
    int length = head.length() + body.length();
    if (!fits(length) && !makeRoom(length)) {
      long start = tape.length();
      tape.append(address, head, body);
      endRun(start);
      return;
    }
    Words.setLong(buffer, buffer.length - Long.BYTES * ++count, (long) address << 32 | used);
    addressBits |= address;
    int at = Words.setVarLong(buffer, used, length);
    System.arraycopy(head.array(), 0, buffer, at, head.length());
    System.arraycopy(body.array, body.from, buffer, at + head.length(), body.length());
    used = at + length;
  }

  /** Hands all messages to the shuffle, and lets go of the memory. */
  public void finish() throws IOException {
    spill();
    buffer = new byte[0];
    message.clear();
    while (runs.size() > fanIn) {
      mergeLast(Math.min(fanIn, runs.size() - fanIn + 1));
    }
    for (Run run : runs) {
      shuffle.add(run.frames());
    }
  }

  private boolean fits(int length) {
    return (long) used + LONGEST_LENGTH + length + 2L * Long.BYTES * (count + 1) <= buffer.length;
  }

  /** Grows or empties the buffer. Returns false if the message is too large for it even then. */
  private boolean makeRoom(int length) throws IOException {
    if (buffer.length == capacity) {
      spill();
    }
    while (buffer.length < capacity && !fits(length)) {
      int size = Heap.stepTo(capacity, buffer.length + 1);
      byte[] grown = Heap.bytes(size);
      int entries = count * Long.BYTES;
      System.arraycopy(buffer, 0, grown, 0, used);
      System.arraycopy(buffer, buffer.length - entries, grown, size - entries, entries);
      buffer = grown;
    }
    if (!fits(length)) {
      spill();
    }
    return fits(length);
  }

  private void spill() throws IOException {
    if (count == 0) {
      return;
    }
    long start = tape.length();
    int top = sortEntries();
    for (int done = 0; done < count; done += BATCH) {
      writeBatch(top - Long.BYTES * done, Math.min(BATCH, count - done));
    }
    used = 0;
    count = 0;
    addressBits = 0;
    endRun(start);
  }

  /** A stable radix sort, from one area to the other. Returns the end of the one that is sorted. */
  private int sortEntries() throws IOException {
    int from = buffer.length;
    int to = from - Long.BYTES * count;
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(addressBits);
    int digitBits = Math.min(DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
    for (int shift = 0; shift < bits; shift += digitBits) {
      Workers.checkInterrupt();
      distribute(from, to, 32 + shift, new int[1 << digitBits]);
      int sorted = to;
      to = from;
      from = sorted;
    }
    return from;
  }

  private void distribute(int from, int to, int shift, int[] places) {
    byte[] buffer = this.buffer;
    int mask = places.length - 1;
    int last = from - Long.BYTES * count;
    for (int at = from - Long.BYTES; at >= last; at -= Long.BYTES) {
      places[(int) (Words.getLong(buffer, at) >>> shift) & mask] += Long.BYTES;
    }
    for (int digit = 0, place = to; digit <= mask; digit++) {
      int size = places[digit];
      places[digit] = place;
      place -= size;
    }
    for (int at = from - Long.BYTES; at >= last; at -= Long.BYTES) {
      long entry = Words.getLong(buffer, at);
      int digit = (int) (entry >>> shift) & mask;
      places[digit] -= Long.BYTES;
      Words.setLong(buffer, places[digit], entry);
    }
  }

  private void writeBatch(int top, int size) throws IOException {
    int sum = 0;
    for (int i = 1; i <= size; i++) {
      int offset = Words.getInt(buffer, top - Long.BYTES * i);
      sum += buffer[offset] + buffer[Math.min(offset + 64, used)];
    }
    touched = sum;
    for (int i = 1; i <= size; i++) {
      long entry = Words.getLong(buffer, top - Long.BYTES * i);
      message.set(buffer, (int) entry, used).takeSized(message);
      write(entry >>> 32);
    }
  }

  /** Adds {@link #message} to the run that is being written. */
  private void write(long address) throws IOException {
    if (address != frameAddress || frame.length() + message.length() > FRAME_BYTES) {
      endFrame();
      frameAddress = address;
    }
    if (message.length() > FRAME_BYTES) {
      tape.append(address, frame, message);
    } else {
      frame.add(message);
    }
  }

  private void endFrame() throws IOException {
    if (frame.length() > 0) {
      tape.append(frameAddress, frame);
      frame.clear();
    }
  }

  private void endRun(long start) throws IOException {
    endFrame();
    runs.add(new Run(new SpillRange(tape, start, tape.length()), 0));
    while (runs.size() >= fanIn && level(runs.size() - fanIn) == level(runs.size() - 1)) {
      mergeLast(fanIn);
    }
  }

  private int level(int run) {
    return runs.get(run).level();
  }

  /** Joins the last runs into one, reading them with the memory of the empty buffer. */
  private void mergeLast(int number) throws IOException {
    buffer = new byte[0];
    message.clear();
    List<Run> merged = runs.subList(runs.size() - number, runs.size());
    List<RunHead> heads = new ArrayList<>();
    for (Run run : merged) {
      heads.add(new RunHead(run.frames(), Math.min(capacity / number, 4 * FRAME_BYTES)));
    }
    long start = tape.length();
    Bytes overflow = new Bytes();
    for (long address; (address = RunHead.lowestAddress(heads)) != RunHead.END; ) {
      Workers.checkInterrupt();
      for (RunHead head : heads) {
        for (; head.address() == address; head.advance()) {
          head.payload(message, overflow);
          write(address);
        }
      }
    }
    endFrame();
    int level = merged.get(0).level() + 1;
    merged.clear();
    runs.add(new Run(new SpillRange(tape, start, tape.length()), level));
  }
}
