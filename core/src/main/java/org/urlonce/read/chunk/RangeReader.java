package org.urlonce.read.chunk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Splitter;
import org.urlonce.read.Limits;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Source;
import org.urlonce.work.Turnstile;

/**
 * Reads ranges of plain files into one thread's chunk, beside the other threads. A range has the
 * records that start in it, so each thread finds both of its ends by itself.
 *
 * <p>In CSV a line end may lie inside a quoted cell, so the ends are guesses. Each thread checks
 * its own end, and then hears from the range before it whether its start was right. If not, which
 * is rare, it reads again in its turn.
 */
final class RangeReader implements Closeable {
  private final Limits limits;
  private final Preloader preloader;
  private final RecordStarts starts = new RecordStarts();
  private @Nullable FileSource source;
  private @Nullable RandomFile file;

  /** Where one file's ranges have really got to. */
  static final class Progress {
    private final Turnstile order = new Turnstile();
    private long end;
  }

  /** The range of a file with this index, and its bounds in the file. */
  record Range(FileSource source, long index, long from, long to, Progress progress) {}

  RangeReader(Limits limits, Preloader preloader) {
    this.preloader = preloader;
    this.limits = limits;
  }

  /** Where in a plain file its first record starts. */
  static long firstRecord(Source source) {
    return (long) source.encoding().start() + source.head().length();
  }

  /** Fills a chunk with the records of a range. */
  void read(Range range, Chunk chunk) throws IOException, BadRecordException {
    FileSource file = range.source();
    chunk.start(file, file.layout(), range.from());
    Splitter splitter = chunk.splitter();
    long start =
        range.index() == 0
            ? range.from()
            : starts.next(open(file), splitter, range.from(), range.to());
    start = start < range.to() ? start : -1L;
    long bound = range.to() + limits.recordBytes() + Lines.LONGEST_END;
    long end = start < 0 ? -1L : starts.next(open(file), splitter, range.to(), bound);
    if (splitter.guesses()) {
      readRows(range, start, end, chunk);
    } else if (start >= 0 && end < 0) {
      load(file, start, range.to(), chunk);
      throw tooLong(chunk);
    } else if (start >= 0) {
      load(file, start, end, chunk);
    }
  }

  /** Fills a chunk with the bytes between two places in a file, and ends the file's last line. */
  void load(FileSource from, long start, long end, Chunk chunk) throws IOException {
    int length = (int) (Math.min(end, from.size()) - start);
    preloader.passing(from, start, end);
    chunk.start(from, from.layout(), start);
    chunk.reserve(length + Lines.LONGEST_END);
    Bytes bytes = chunk.bytes();
    open(from).read(start, bytes.array(), 0, length);
    bytes.setLength(length);
    if (length > 0 && end >= from.size()) {
      bytes.add(from.layout().endAfter(bytes.array()[length - 1]).getBytes(US_ASCII));
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(file);
  }

  private void readRows(Range range, long start, long end, Chunk chunk)
      throws IOException, BadRecordException {
    boolean sound = end > start && rowsFrom(range.source(), start, end, Lines.LONGEST_END, chunk);
    Progress progress = range.progress();
    progress.order.await(range.index());
    long realStart = range.index() == 0 ? range.from() : progress.end;
    if (!sound || realStart != start) {
      readAgain(range.source(), realStart, Math.max(range.to(), end), chunk);
    }
    progress.end = realStart + chunk.bytes().length();
    progress.order.pass(range.index());
  }

  private void readAgain(FileSource file, long start, long end, Chunk chunk)
      throws IOException, BadRecordException {
    chunk.start(file, file.layout(), Math.min(start, file.size()));
    int longest = limits.recordBytes() + Lines.LONGEST_END;
    for (long more = limits.chunkBytes() / 8;
        start < end && !rowsFrom(file, start, end, more, chunk);
        more = Math.min(4 * more, longest)) {
      if (more >= longest) {
        throw tooLong(chunk);
      }
    }
  }

  /**
   * Loads rows up to the first that ends at {@code end} or within so many more bytes, if one does.
   */
  private boolean rowsFrom(FileSource file, long start, long end, long more, Chunk chunk)
      throws IOException {
    load(file, start, end + more, chunk);
    Bytes bytes = chunk.bytes();
    int cut =
        chunk
            .splitter()
            .endFrom(bytes.array(), bytes.length(), (int) (end - start), end + more >= file.size());
    bytes.setLength(cut > 0 ? cut : bytes.length());
    return cut > 0;
  }

  /** The fault of the record that is not all in the chunk. */
  private BadRecordException tooLong(Chunk chunk) {
    Bytes bytes = chunk.bytes();
    return limits.tooLong(
        chunk.splitter().cut(bytes.array(), bytes.length(), bytes.length(), false),
        chunk.layout().tooLong());
  }

  private RandomFile open(FileSource wanted) throws IOException {
    if (file == null || !wanted.equals(source)) {
      close();
      file = wanted.openRandom();
      source = wanted;
    }
    return file;
  }
}
