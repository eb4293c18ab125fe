package org.urlonce.read.chunk;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.SourceReader;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.work.Workers;

/**
 * Hands out the parts of the sources that nobody has read yet, to one thread at a time. A plain
 * file is handed out as ranges, which the threads then read. Any other source has to be read and
 * cut here.
 */
final class Chunker {
  /**
   * A round from a pipe that never pauses ends after this time, so that its records are soon
   * written.
   */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final SourceReaders readers;
  private final List<Source> sources;
  private final Limits limits;
  private final Catalog catalog;
  private final long totalBytes;

  private int index;
  private long chunksOfSource;
  private long offset;
  private OptionalInt rawChecksum = OptionalInt.empty();
  private RangeReader.Progress progress = new RangeReader.Progress();
  private long bytesOfEarlierSources;
  private volatile long bytesDone;

  private @Nullable BooleanSupplier roundMayEnd;
  private long roundStart;
  private boolean roundHasRecords;
  private boolean pausing;
  private Runnable whenIdle = () -> {};

  Chunker(SourceReaders readers, Limits limits, Catalog catalog) {
    this.readers = readers;
    this.sources = readers.sources();
    this.limits = limits;
    this.catalog = catalog;
    this.totalBytes =
        sources.stream().anyMatch(Source::isPipe)
            ? -1
            : sources.stream().mapToLong(Source::size).sum();
  }

  /** The size of all sources, or -1 if that of one is not known. */
  long totalBytes() {
    return totalBytes;
  }

  /**
   * See {@link SourceReader#rawChecksum}. This is the checksum of the source that was read last.
   */
  OptionalInt rawChecksum() {
    return rawChecksum;
  }

  /** Goes to the end, past sources that other readers have read. */
  void skipRest() {
    index = sources.size();
  }

  long bytesDone() {
    return bytesDone;
  }

  void whenIdle(Runnable action) {
    whenIdle = action;
  }

  /** See {@link ChunkReader#readInRounds}. */
  void readInRounds(BooleanSupplier mayEnd) {
    roundMayEnd = mayEnd;
  }

  /** Goes on with the next round. Returns false if the input has really ended. */
  boolean nextRound() {
    roundHasRecords = false;
    pausing = false;
    return hasNext();
  }

  /** The source of the next part, or null at the real end. */
  @Nullable Source nextSource() {
    return index < sources.size() ? sources.get(index) : null;
  }

  boolean hasNext() {
    return index < sources.size() && !roundEnded();
  }

  /**
   * Takes the next part. Each source gives one at least, and a part may hold no record.
   *
   * @return a range that is yet to be read, or null if the chunk has been filled
   */
  RangeReader.@Nullable Range next(Chunk chunk) throws IOException, BadRecordException {
    Source source = sources.get(index);
    FileSource file = source.seekable();
    if (file != null) {
      long from = RangeReader.firstRecord(file) + chunksOfSource * limits.chunkBytes();
      long to = Math.min(file.size(), from + limits.chunkBytes());
      RangeReader.Range range = new RangeReader.Range(file, chunksOfSource, from, to, progress);
      advance(source, to > from, to, to == file.size());
      return range;
    }
    if (!source.isRecognized()) {
      catalog.recognize(readers.pipe(source));
    }
    offset = chunksOfSource == 0 ? source.head().length() : offset;
    readers.read(
        source,
        offset,
        chunk::release,
        reader -> {
          if (chunksOfSource == 0) {
            reader.endHead();
          }
          chunk.start(source, source.layout(), offset);
          cut(reader, chunk);
          offset = reader.offset();
          rawChecksum = reader.ended() ? reader.rawChecksum() : OptionalInt.empty();
          advance(source, chunk.bytes().length() > 0, reader.rawPosition(), reader.ended());
        });
    return null;
  }

  private void advance(Source source, boolean hadBytes, long position, boolean ended) {
    roundStart = roundHasRecords ? roundStart : System.nanoTime();
    roundHasRecords |= source.isMain() && hadBytes;
    // The next pipe may be slow to start, too.
    pausing |=
        ended
            ? index + 1 < sources.size() && sources.get(index + 1).isPipe()
            : source.isPipe() && System.nanoTime() - roundStart > ROUND_NANOS;
    bytesDone = bytesOfEarlierSources + position;
    chunksOfSource++;
    if (ended) {
      index++;
      chunksOfSource = 0;
      progress = new RangeReader.Progress();
      bytesOfEarlierSources += Math.max(position, source.size());
    }
  }

  private boolean roundEnded() {
    return pausing && roundHasRecords && roundMayEnd != null && roundMayEnd.getAsBoolean();
  }

  private void cut(SourceReader reader, Chunk chunk) throws IOException, BadRecordException {
    Bytes bytes = chunk.bytes();
    int longest = limits.recordBytes() + Lines.LONGEST_END;
    for (int wanted = limits.chunkBytes(); ; ) {
      Workers.checkInterrupt();
      chunk.reserve(wanted);
      reader.fill(bytes, wanted);
      pausing = bytes.length() < wanted && !reader.ended();
      int cut =
          chunk.splitter().cut(bytes.array(), bytes.length(), limits.chunkBytes(), reader.ended());
      if (cut > 0 || reader.ended() || roundEnded()) {
        reader.unread(bytes, cut);
        return;
      } else if (pausing) {
        // If a round is waiting for permission to end, do not sleep: the permission must be checked
        // again after the next short read.
        if (roundMayEnd == null || !roundHasRecords) {
          reader.awaitMore(reader.source().isMain() ? whenIdle : () -> {});
        }
      } else if (wanted < longest) {
        wanted = (int) Math.min(longest, wanted * 3L / 2 + 1);
      } else {
        throw limits.tooLong(0, chunk.layout().tooLong());
      }
    }
  }
}
