package org.urlonce.group;

import java.io.IOException;
import org.urlonce.Keep;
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

  private final KeySink sink;
  private final TallyTable table;
  private final int longestKey;
  private long taken;
  private long passed;
  private long toSkip;

  /** Combines in a table of about so many bytes. */
  public Combiner(KeySink sink, int bytes, KeyHash hash, Keep keep) {
    this.sink = sink;
    this.table = new TallyTable(bytes, hash, keep);
    this.longestKey = bytes / 8;
  }

  @Override
  public void accept(Slice key, Tally tally, Slice payload) throws IOException {
    if (toSkip > 0 || key.length() > longestKey) {
      toSkip--;
      sink.accept(key, tally, payload);
    } else if (table.add(key, tally)) {
      taken++;
    } else {
      drain();
      sink.accept(key, tally, payload);
    }
  }

  @Override
  public void finish() throws IOException {
    drain();
    sink.finish();
  }

  private void drain() throws IOException {
    table.drain(
        (key, tally, payload) -> {
          passed++;
          sink.accept(key, tally, payload);
        });
    toSkip = passed > taken / 4 * 3 ? PAUSE * taken : 0;
    taken = 0;
    passed = 0;
  }
}
