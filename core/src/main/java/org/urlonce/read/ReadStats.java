package org.urlonce.read;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.format.BadRecordException;
import org.urlonce.work.Turnstile;

/** What the first read counts. It takes the chunks in input order, so it knows line numbers. */
public final class ReadStats {
  private final Catalog heads;
  private final Turnstile order = new Turnstile();

  private final KeyCheck keyWatch = new KeyCheck();

  private @Nullable Source source;
  private long line;
  private long records;
  private long blanks;

  ReadStats(Catalog heads) {
    this.heads = heads;
  }

  /** The records of the inputs, blank ones included. */
  public long records() {
    return records + blanks();
  }

  public long blanks() {
    return blanks + heads.blanks();
  }

  public KeyCheck keyWatch() {
    return keyWatch;
  }

  /** Counts the chunk that was cut as number {@code serial}. */
  void count(long serial, Chunk chunk, int keys) throws InterruptedIOException {
    enter(serial, chunk);
    line += chunk.records().lines();
    if (chunk.source().isMain()) {
      records += chunk.count();
      blanks += chunk.records().blanks();
    }
    KeyCheck.Found found =
        keys > 0
            ? KeyCheck.Found.KEYS
            : chunk.count() > 0 ? KeyCheck.Found.RECORDS : KeyCheck.Found.NOTHING;
    keyWatch.add(chunk.source().name(), chunk.source().marks(), found);
    order.leave();
  }

  /** Explains a fault once all chunks before it are counted, so that the first fault is told. */
  IOException explain(long serial, Chunk chunk, BadRecordException fault)
      throws InterruptedIOException {
    enter(serial, chunk);
    return fault.in(chunk.source().name(), line, chunk.bytes().array());
  }

  private void enter(long serial, Chunk chunk) throws InterruptedIOException {
    order.enter(serial);
    if (!chunk.source().equals(source)) {
      source = chunk.source();
      line = heads.takeLines(source);
    }
  }
}
