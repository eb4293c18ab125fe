package org.urlonce.read;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.work.Workers;

/**
 * Hands out the parts of the sources that nobody has read yet, to one thread at a time. A plain
 * file is handed out as ranges, which the threads then read. Any other source has to be read and
 * cut here.
 */
final class Chunker {
  /**
   * A batch from a pipe that never pauses ends after this time, so that its records are soon
   * written.
   */
  private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final SourceReaders readers;
  private final List<Source> sources;
  private final Limits limits;
  private final Catalog catalog;
  private final long totalBytes;

  private int index;
  private long chunksOfSource;
  private long offset;
  private OptionalInt rawChecksum = OptionalInt.empty();
  private RangeReader.Seams seams = new RangeReader.Seams();
  private long bytesOfEarlierSources;
  private volatile long bytesDone;

  private @Nullable BooleanSupplier batchMayEnd;
  private long batchStart;
  private boolean batchHasRecords;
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

  /** See {@link ChunkReader#readInBatches}. */
  void readInBatches(BooleanSupplier mayEnd) {
    batchMayEnd = mayEnd;
  }

  /** Goes on with the next batch. Returns false if the input has really ended. */
  boolean nextBatch() {
    batchHasRecords = false;
    pausing = false;
    return hasNext();
  }

  /** The source of the next part, or null at the real end. */
  @Nullable Source nextSource() {
    return index < sources.size() ? sources.get(index) : null;
  }

  boolean hasNext() {
    return index < sources.size() && !batchEnded();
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
      RangeReader.Range range = new RangeReader.Range(file, chunksOfSource, from, to, seams);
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
    batchStart = batchHasRecords ? batchStart : System.nanoTime();
    batchHasRecords |= source.isMain() && hadBytes;
    // The next pipe may be slow to start, too.
    pausing |=
        ended
            ? index + 1 < sources.size() && sources.get(index + 1).isPipe()
            : source.isPipe() && System.nanoTime() - batchStart > BATCH_NANOS;
    bytesDone = bytesOfEarlierSources + position;
    chunksOfSource++;
    if (ended) {
      index++;
      chunksOfSource = 0;
      seams = new RangeReader.Seams();
      bytesOfEarlierSources += Math.max(position, source.size());
    }
  }

  private boolean batchEnded() {
    return pausing && batchHasRecords && batchMayEnd != null && batchMayEnd.getAsBoolean();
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
      if (cut > 0 || reader.ended() || batchEnded()) {
        reader.unread(bytes, cut);
        return;
      } else if (pausing) {
        // If a batch is waiting for permission to end, do not sleep: the permission must be checked
        // again after the next short read.
        if (batchMayEnd == null || !batchHasRecords) {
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
