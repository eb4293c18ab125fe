package org.urlonce.spill;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Closer;

/**
 * Sorts small messages by the address that they are sent to: a hash partition, or a chunk of input.
 *
 * <p>Each thread posts to an {@link ShuffleWriter}, which writes runs in address order. The
 * messages for an address are then one stretch of each run, and taking the addresses in rising
 * order reads every run from its start to its end. One outbox's messages to one address keep their
 * order.
 */
public final class Shuffle implements Closeable {
  private final TempSpace space;
  private final int outboxBytes;
  private final int fanIn;
  private final Closer tapes = new Closer();
  private final List<RunHead> runs = new ArrayList<>();
  private long bytes;

  /**
   * Starts an empty shuffle.
   *
   * @param outboxBytes the memory of each outbox
   * @param fanIn the most runs that an outbox leaves. Each costs a read for each address, so it
   *     should be low where a run holds little for one address.
   */
  public Shuffle(TempSpace space, int outboxBytes, int fanIn) {
    this.space = space;
    this.outboxBytes = outboxBytes;
    this.fanIn = fanIn;
  }

  /** An outbox for one thread. Finish them all before taking any messages. */
  public ShuffleWriter outbox() {
    return new ShuffleWriter(this, tapes.add(space.newTape()), outboxBytes, fanIn);
  }

  /** The size of all messages. */
  public synchronized long bytes() {
    return bytes;
  }

  /** The messages for an address. Those for lower addresses are passed over for good. */
  public synchronized Inbox take(int address) throws IOException {
    List<SpillRange> stretches = new ArrayList<>();
    for (RunHead run : runs) {
      run.skipTo(address);
      long start = run.position();
      run.skipTo(address + 1L);
      if (run.position() > start) {
        stretches.add(new SpillRange(run.tape(), start, run.position()));
      }
    }
    return new Inbox(address, stretches);
  }

  /** The messages for the next address that has any, or null after the last. */
  public synchronized @Nullable Inbox takeNext() throws IOException {
    long address = RunHead.lowestAddress(runs);
    return address == RunHead.END ? null : take((int) address);
  }

  public synchronized boolean isEmpty() {
    return RunHead.lowestAddress(runs) == RunHead.END;
  }

  @Override
  public void close() throws IOException {
    tapes.close();
  }

  synchronized void add(SpillRange run) throws IOException {
    runs.add(new RunHead(run, 0));
    bytes += run.bytes();
  }
}
