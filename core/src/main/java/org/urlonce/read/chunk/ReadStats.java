package org.urlonce.read.chunk;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.OptionalDouble;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Records;
import org.urlonce.key.Reasons;
import org.urlonce.read.check.KeyCheck;
import org.urlonce.read.source.Source;
import org.urlonce.settings.Parsing;
import org.urlonce.work.Turnstile;

/**
 * What the first read finds. Threads hand in their chunks' counts in any order and do not wait. The
 * counts are summed in input order, which gives line numbers, and ensures that the fault reported
 * is the first in the input.
 */
public final class ReadStats {
  private final KeyCheck keyCheck;
  private final Turnstile summed = new Turnstile();

  private @Nullable Source source;
  private long line;
  private long records;
  private long blanks;
  private long textBytes;
  private final Reasons filtered = new Reasons();
  private boolean hasGaps;
  private KeyCheck.Finding finding = KeyCheck.Finding.NOTHING;

  private record Counted(
      Source source,
      int bytes,
      int lines,
      int records,
      int blanks,
      Reasons filtered,
      boolean hasGaps,
      KeyCheck.Finding finding) {}

  ReadStats(Parsing parsing, Listener listener) {
    this.keyCheck = new KeyCheck(parsing, listener);
  }

  /** The records of the inputs, blank ones included. */
  public long records() {
    return records + blanks + filtered.total();
  }

  /** The records that were taken out before any method saw them. */
  public Reasons filtered() {
    return filtered;
  }

  public long blanks() {
    return blanks;
  }

  /** The mean bytes of text for each record of the inputs so far, if there were any records. */
  public OptionalDouble meanRecordBytes() {
    return records == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) textBytes / records);
  }

  /** The furthest that the search for a key got in any record. */
  public KeyCheck.Finding finding() {
    return finding;
  }

  /** Once all is read, fails if the records show that the job names the wrong key. */
  public void checkKeys() throws UrlOnceException {
    keyCheck.end();
  }

  /**
   * Counts the chunk that was cut as number {@code serial}.
   *
   * @param inOrder is run once all chunks before it are counted, maybe by another thread
   */
  void count(long serial, Chunk chunk, KeyCheck.Finding found, IORunnable inOrder)
      throws IOException {
    Records split = chunk.records();
    Counted counted =
        new Counted(
            chunk.source(),
            split.bytes().length(),
            split.lines(),
            split.count(),
            split.blanks(),
            chunk.reasons(),
            !split.isDense(),
            found);
    summed.inTurnOrLater(
        serial,
        () -> {
          add(counted);
          inOrder.run();
        });
  }

  /** Whether writing all records would give the very text that was read. */
  boolean isIntact() {
    return !hasGaps && blanks == 0 && source != null && !source.encoding().marked();
  }

  /** Adds the next input, which has had a reader of its own. */
  void addInput(Source input, ReadStats own) throws UrlOnceException {
    keyCheck.begin(input.name(), false);
    keyCheck.add(own.finding, line -> "");
    records += own.records;
    blanks += own.blanks;
    filtered.addAll(own.filtered);
  }

  /** Waits until this many chunks are counted. */
  void awaitChunks(long count) throws InterruptedIOException {
    summed.await(count);
  }

  /** Explains a fault in a chunk, once all chunks before it are counted. */
  IOException explain(long serial, Chunk chunk, BadRecordException fault) throws IOException {
    summed.await(serial);
    moveTo(chunk.source());
    return fault.in(chunk.source().name(), chunk.source().layout(), line, chunk.bytes().array());
  }

  private void add(Counted counted) throws UrlOnceException {
    moveTo(counted.source());
    String lineName = counted.source().layout().lineName();
    keyCheck.add(counted.finding(), own -> lineName + " " + (line + own) + ": ");
    line += counted.lines();
    textBytes += counted.source().isMain() ? counted.bytes() : 0;
    filtered.addAll(counted.source().isMain() ? counted.filtered() : new Reasons());
    hasGaps |= counted.hasGaps();
    records += counted.source().isMain() ? counted.records() : 0;
    blanks += counted.source().isMain() ? counted.blanks() : 0;
    finding = finding.or(counted.finding());
  }

  private void moveTo(Source current) throws UrlOnceException {
    if (!current.equals(source)) {
      keyCheck.begin(current.name(), !current.isMain());
      source = current;
      line = current.head().lines();
      blanks += current.isMain() ? current.head().blanks() : 0;
    }
  }
}
