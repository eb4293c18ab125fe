package org.urlonce.read;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Size;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Splitter;
import org.urlonce.work.Workers;

/** Cuts the sources into chunks, when they are read for the first time. One thread at a time. */
final class Chunker {
  private static final int LONGEST_LINE_END = 2;

  /** Longer than a busy machine's hiccup: someone may be watching this pipe's output. */
  private static final long LONG_PAUSE = TimeUnit.MILLISECONDS.toNanos(300);

  private final SourceReaders feeds;
  private final Limits limits;
  private final Catalog heads;
  private final long totalBytes;

  private int index;
  private long offset;
  private long bytesOfEarlierSources;
  private volatile long bytesDone;
  private @Nullable Splitter splitter;

  private boolean stopsAtPause;
  private boolean batchHasRecords;
  private boolean pausing;
  private long pauseBegan;
  private volatile boolean hasPaused;

  Chunker(SourceReaders feeds, Limits limits, Catalog heads) {
    this.feeds = feeds;
    this.limits = limits;
    this.heads = heads;
    boolean known = feeds.sources().stream().allMatch(source -> source.size() >= 0);
    this.totalBytes = known ? feeds.sources().stream().mapToLong(Source::size).sum() : -1;
  }

  static BadRecordException tooLong(int offset, String what, Limits limits) {
    return new BadRecordException(
        offset,
        what
            + " longer than the limit of "
            + new Size(limits.recordBytes())
            + ", which is 1/16 of --memory");
  }

  /** The size of all sources, or -1 if that of one is not known. */
  long totalBytes() {
    return totalBytes;
  }

  long bytesDone() {
    return bytesDone;
  }

  boolean hasPaused() {
    return hasPaused;
  }

  /** From now on, a pause in a pipe ends a batch, as if the input had ended. */
  void stopAtPauses() {
    stopsAtPause = true;
  }

  /** Goes on after a pause. Returns false if the input has really ended. */
  boolean nextBatch() {
    batchHasRecords = false;
    pausing = false;
    return index < feeds.sources().size();
  }

  /**
   * Fills the chunk, or returns false at the end. Each source gives a chunk, if only an empty one.
   */
  boolean next(Chunk chunk) throws IOException, BadRecordException {
    while (index < feeds.sources().size() && !batchEnded()) {
      Source source = feeds.sources().get(index);
      SourceReader feed = feeds.at(source, offset);
      boolean first = splitter == null;
      if (splitter == null) {
        heads.read(feed);
        splitter = source.layout().newSplitter();
      }
      chunk.start(source, feed.offset());
      cut(feed, splitter, chunk);
      batchHasRecords |= source.isMain() && chunk.bytes().length() > 0;
      offset = feed.offset();
      bytesDone = bytesOfEarlierSources + feed.text().rawPosition();
      if (feed.ended()) {
        index++;
        offset = 0;
        splitter = null;
        bytesOfEarlierSources = bytesDone;
      }
      if (first || chunk.bytes().length() > 0) {
        return true;
      }
    }
    return false;
  }

  private void timePause() {
    long now = System.nanoTime();
    pauseBegan = pausing ? pauseBegan : now;
    if (now - pauseBegan > LONG_PAUSE) {
      hasPaused = true;
    }
  }

  private boolean batchEnded() {
    return stopsAtPause && pausing && batchHasRecords;
  }

  private void cut(SourceReader feed, Splitter splitter, Chunk chunk)
      throws IOException, BadRecordException {
    Bytes bytes = chunk.bytes();
    int longest = limits.recordBytes() + LONGEST_LINE_END;
    for (int wanted = limits.chunkBytes(); ; ) {
      Workers.checkInterrupt();
      chunk.reserve(wanted);
      timePause();
      feed.fill(bytes, wanted);
      pausing = bytes.length() < wanted && !feed.ended();
      int cut = splitter.cut(bytes.array(), bytes.length(), limits.chunkBytes(), feed.ended());
      if (cut > 0 || feed.ended() || batchEnded()) {
        feed.unread(bytes, cut);
        checkLength(bytes, feed.source());
        return;
      } else if (pausing) {
        feed.awaitMore();
      } else if (wanted < longest) {
        wanted = (int) Math.min(longest, wanted * 3L / 2 + 1);
      } else {
        throw tooLong(feed.source());
      }
    }
  }

  /** Only a chunk of one record can be past the limit. */
  private void checkLength(Bytes bytes, Source source) throws BadRecordException {
    int over = bytes.length() - limits.recordBytes();
    if (over >= LONGEST_LINE_END
        && (source.format() == Format.RAW || !Lines.isEnd(bytes.array()[limits.recordBytes()]))) {
      throw tooLong(source);
    }
  }

  private BadRecordException tooLong(Source source) {
    return tooLong(
        0,
        source.format() == Format.CSV ? "a quote is not closed, or the row is" : "the line is",
        limits);
  }
}
