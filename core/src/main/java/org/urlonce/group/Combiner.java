package org.urlonce.group;

import java.io.IOException;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/**
 * Merges repeats of a key that come close together, so that the sink behind it has fewer keys to
 * move. Where there are few such repeats, it passes keys straight through for a while.
 */
public final class Combiner implements KeySink {
  /**
   * The largest table. It is small enough to stay in the processor's cache, and only needs to hold
   * the frequent keys.
   */
  public static final int MOST_BYTES = 4 << 20;

  /**
   * If the keys that filled the table were nearly all new, this many times as many keys then bypass
   * the table.
   */
  private static final int PAUSE = 16;

  private static final int GROUP = 32;

  private final KeySink sink;
  private final TallyTable table;
  private final int longestKey;

  /** Keys that wait to be looked up as a group, so that their cache misses overlap. */
  private final Bytes keys = new Bytes();

  private final int[] ends = new int[GROUP + 1];
  private final long[] hashes = new long[GROUP];
  private final Tally[] tallies = Stream.generate(Tally::new).limit(GROUP).toArray(Tally[]::new);
  private final Slice key = new Slice();
  private final Slice noPayload = new Slice();
  private int waiting;
  private long taken;
  private long passed;
  private long toSkip;

  /** Combines in a table of about this many bytes. */
  public Combiner(KeySink sink, int bytes, KeyHash hash, Aggregate.Shape shape) {
    this.sink = sink;
    this.table = new TallyTable(bytes, hash, shape);
    this.longestKey = Math.min(bytes / 8, 16 << 10);
  }

  @Override
  public void accept(Slice key, Tally tally, Slice payload) throws IOException {
    if (toSkip > 0 || key.length() > longestKey) {
      toSkip--;
      sink.accept(key, tally, payload);
      return;
    }
    hashes[waiting] = table.hash(key);
    tallies[waiting].set(tally);
    ends[++waiting] = keys.add(key).length();
    if (waiting == GROUP || keys.length() > longestKey) {
      addWaiting();
    }
  }

  @Override
  public void finish() throws IOException {
    addWaiting();
    drain();
    sink.finish();
  }

  private void addWaiting() throws IOException {
    table.prefetch(hashes, waiting);
    for (int i = 0; i < waiting; i++) {
      if (table.add(hashes[i], key.set(keys.array(), ends[i], ends[i + 1]), tallies[i])) {
        taken++;
      } else {
        drain();
        sink.accept(key, tallies[i], noPayload);
      }
    }
    waiting = 0;
    keys.clear();
  }

  private void drain() throws IOException {
    table.drain(
        (held, tally, payload) -> {
          passed++;
          sink.accept(held, tally, payload);
        });
    toSkip = passed > taken / 4 * 3 ? PAUSE * taken : 0;
    taken = 0;
    passed = 0;
  }
}
