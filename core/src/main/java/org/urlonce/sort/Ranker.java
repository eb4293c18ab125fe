package org.urlonce.sort;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Groups keys of which several occurrences survive. It sorts the occurrences by key and then by
 * rank, so neither a key's occurrences nor its survivors need fit the memory.
 *
 * <p>A sink gets a key once for each survivor, each time with the count and marks of all the key's
 * occurrences.
 */
public final class Ranker implements Grouper {
  private static final int HELD_BYTES = 32 << 10;

  private final TempSpace space;
  private final Keep keep;
  private final long limit;
  private final int tailBytes;
  private final Sorter sorter;

  public Ranker(
      TempSpace space, Budget budget, Keep keep, long limit, int fanIn, Listener listener) {
    this.space = space;
    this.keep = keep;
    this.limit = limit;
    this.tailBytes = Tally.orderBytes(keep);
    this.sorter = new Sorter(space, budget, new Sorting(keep, false, fanIn, tailBytes), listener);
  }

  /** Each tally must be of one record, since a sum of several has only its best one's position. */
  @Override
  public KeySink intake() {
    KeySink sink = sorter.intake();
    Bytes sortKey = new Bytes();
    Tally bare = new Tally();
    Slice view = new Slice();
    return new KeySink() {
      @Override
      public void accept(Slice key, Tally tally, Slice payload) throws IOException {
        tally.addOrder(keep, sortKey.addTerminated(key));
        sink.accept(
            view.set(sortKey), bare.set(0, tally.count, tally.marks).addSums(tally), payload);
        view.clear();
        sortKey.clearAndShrink(HELD_BYTES);
      }

      @Override
      public void finish() throws IOException {
        sink.finish();
      }
    };
  }

  @Override
  public void drain(Budget budget, Supplier<? extends KeySink> sinks) throws IOException {
    sorter.drain(budget.share(0.7), () -> new Picker(sinks.get()));
  }

  @Override
  public void close() throws IOException {
    sorter.close();
  }

  /** Holds the positions of a key's survivors until its last occurrence has been counted. */
  private final class Picker implements KeySink {
    private final KeySink sink;
    private final Bytes sortedKey = new Bytes();
    private final Bytes key = new Bytes();
    private final Bytes positions = new Bytes();
    private final Tally total = new Tally();
    private final Slice one = new Slice();
    private final Slice other = new Slice();
    private @Nullable SpillFile earlierPositions;
    private long placesTaken;

    Picker(KeySink sink) {
      this.sink = sink;
    }

    @Override
    public void beginRange(int number) throws IOException {
      sink.beginRange(number);
    }

    @Override
    public void accept(Slice sortKey, Tally tally, Slice payload) throws IOException {
      if (!one.set(sortKey.array, sortKey.from, sortKey.to - tailBytes)
          .sameBytes(other.set(sortedKey))) {
        endKey();
        sortedKey.add(sortKey.array, sortKey.from, sortKey.to - tailBytes);
      }
      total.addSums(tally).count += tally.count;
      total.marks |= tally.marks & ~Marks.SETTLED;
      // Records that an earlier method has written also count towards the key's limit.
      placesTaken += tally.count;
      if (tally.count > 0 && (tally.marks & Marks.SETTLED) == 0 && placesTaken <= limit) {
        hold(Tally.positionBefore(sortKey.array, sortKey.to));
      }
    }

    @Override
    public void endRange() throws IOException {
      endKey();
      sink.endRange();
    }

    @Override
    public void finish() throws IOException {
      sink.finish();
    }

    private void hold(long position) throws IOException {
      if (positions.addVarLong(position).length() > HELD_BYTES) {
        earlierPositions = earlierPositions != null ? earlierPositions : space.newFile();
        earlierPositions.append(0, positions);
        positions.clear();
      }
    }

    private void endKey() throws IOException {
      if (sortedKey.length() > 0) {
        one.set(sortedKey).takeTerminated(key);
        give(one.set(positions));
      }
      try (SpillFile file = earlierPositions) {
        for (FrameReader frames = file == null ? null : file.read(0, file.length(), 0);
            frames != null && frames.next(); ) {
          give(frames.payload(one, positions));
        }
      }
      earlierPositions = null;
      sortedKey.clearAndShrink(HELD_BYTES);
      key.clearAndShrink(HELD_BYTES);
      positions.clear();
      total.set(0, 0, 0);
      placesTaken = 0;
    }

    private void give(Slice survivors) throws IOException {
      for (Slice noPayload = new Slice(); !survivors.isEmpty(); total.marks |= Marks.FURTHER) {
        total.position = survivors.takeVarLong();
        sink.accept(other.set(key), total, noPayload);
      }
    }
  }
}
