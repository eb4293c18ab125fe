package org.urlonce.group;

import java.io.IOException;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/**
 * Sums up the repeats that come close together, before a sink that would move each. Where few do,
 * it stands aside for a while.
 */
public final class Combiner implements KeySink {
  /** Small enough to stay near the processor. It is for the popular keys, which come often. */
  public static final int MOST_BYTES = 4 << 20;

  /** After a table's worth of keys that were nearly all new, so many times as many go past it. */
  private static final int PAUSE = 16;

  private static final int BATCH = 32;

  private final KeySink sink;
  private final TallyTable table;
  private final int longestKey;

  /** The keys that wait, so that their cache misses overlap. */
  private final Bytes keys = new Bytes();

  private final int[] ends = new int[BATCH + 1];
  private final long[] hashes = new long[BATCH];
  private final Tally[] tallies = Stream.generate(Tally::new).limit(BATCH).toArray(Tally[]::new);
  private final Slice key = new Slice();
  private final Slice noPayload = new Slice();
  private int waiting;
  private long taken;
  private long passed;
  private long toSkip;

  /** Combines in a table of about so many bytes. */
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
    if (waiting == BATCH || keys.length() > longestKey) {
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
