package org.urlonce.read.unpack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Text;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.work.Workers;

/** An open source. What was read too far can be put back, and its last line always has an end. */
public final class SourceReader implements Closeable {
  private final Source source;
  private final TextStream text;
  private PausingStream stream;

  private final Slice putBack = new Slice();
  private long offset;
  private boolean drained;
  private @Nullable LateChecks checks;
  private byte lastByte = '\n';
  private byte lastOwnByte = '\n';

  /**
   * Opens a source.
   *
   * @param threads see {@link Text#open}
   * @param ahead may wrap the text in a stream that reads it on a thread of its own
   */
  public SourceReader(
      Source source, long windowLimit, int threads, UnaryOperator<PausingStream> ahead) {
    this.source = source;
    this.text = new TextStream(source, windowLimit, threads);
    this.stream = ahead.apply(text);
  }

  public Source source() {
    return source;
  }

  /** Known after the first read. */
  public Text.Encoding encoding() {
    return text.encoding();
  }

  /** How many of the source's own bytes have been read. */
  public long rawPosition() {
    return text.rawPosition();
  }

  /**
   * Once a compressed file has ended: the checksum of its own bytes, if it may be copied in place
   * of its text.
   */
  public OptionalInt rawChecksum() {
    return source.isCompressed()
            && source.encoding().isUsual()
            && !source.isConverted()
            && !source.isMember()
            && source.layout().endAfter(lastOwnByte).isEmpty()
        ? OptionalInt.of(text.rawChecksum())
        : OptionalInt.empty();
  }

  /** The position in the text of the next byte. */
  public long offset() {
    return offset;
  }

  /** Whether the source has given its last byte. */
  public boolean isDrained() {
    return drained;
  }

  public boolean ended() {
    return drained && putBack.isEmpty() && !lacksLineEnd();
  }

  /**
   * Adds to a buffer until it holds {@code length} bytes, the text ends or a pipe pauses. The
   * buffer must already have the capacity.
   */
  public void fill(Bytes buffer, int length) throws IOException {
    stream.startClock();
    while (buffer.length() < length && !ended()) {
      int count = read(buffer.array(), buffer.length(), length - buffer.length());
      if (count == 0 && !drained) {
        return;
      }
      buffer.setLength(buffer.length() + count);
      offset += count;
    }
  }

  /** Passes all bytes that are newly read from now on to the late checks. */
  public void showBytesTo(LateChecks late) {
    checks = late;
  }

  /** Sleeps until a paused pipe has more, and runs {@code whenIdle} if that takes a while. */
  public void awaitMore(Runnable whenIdle) throws IOException {
    stream.awaitMore(whenIdle);
  }

  /** Takes back the end of a buffer, from {@code length} on. */
  public void unread(Bytes buffer, int length) {
    int count = buffer.length() - length;
    if (count > putBack.from) {
      byte[] joined = Heap.bytes(count + putBack.length());
      System.arraycopy(putBack.array, putBack.from, joined, count, putBack.length());
      putBack.set(joined, count, joined.length);
    }
    putBack.from -= count;
    System.arraycopy(buffer.array(), length, putBack.array, putBack.from, count);
    buffer.setLength(length);
    offset -= count;
  }

  /**
   * Switches to the lines that an extractor makes of a pipe. All bytes read so far must have been
   * put back.
   */
  public void extract(Limits limits) throws IOException {
    PausingStream lines =
        new ExtractedPipe(source, putBack.toArray(), stream, limits.windowBytes());
    stream = new ReadAhead(lines, limits.ringBytes(), true, limits.patience());
    putBack.clear();
    drained = false;
    lastByte = '\n';
  }

  /** Says that a header has just been read, which needs no line end if nothing follows it. */
  public void endHead() {
    lastByte = putBack.isEmpty() ? (byte) '\n' : lastByte;
  }

  void skipTo(long wanted) throws IOException {
    if (offset < wanted && putBack.isEmpty()) {
      offset += stream.skip(wanted - offset);
    }
    for (Bytes skipped = new Bytes(); offset < wanted && !ended(); ) {
      Workers.checkInterrupt();
      int step = (int) Math.min(wanted - offset, 64 << 10);
      skipped.clear().ensure(step);
      fill(skipped, step);
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  private int read(byte[] into, int from, int count) throws IOException {
    if (putBack.isEmpty() && drained) {
      putBack.set(Slice.of(source.layout().lineEnd().getBytes(US_ASCII)));
      lastByte = '\n';
    }
    if (!putBack.isEmpty()) {
      count = Math.min(count, putBack.length());
      System.arraycopy(putBack.array, putBack.from, into, from, count);
      putBack.from += count;
      if (putBack.isEmpty()) {
        putBack.clear();
      }
      return count;
    }
    count = stream.read(into, from, count);
    drained = count < 0;
    if (checks != null && count != 0) {
      checks.accept(new Slice().set(into, from, from + Math.max(0, count)), drained);
    }
    if (count > 0) {
      lastOwnByte = into[from + count - 1];
      lastByte = lastOwnByte;
    }
    return Math.max(0, count);
  }

  private boolean lacksLineEnd() {
    return source.isRecognized() && !source.layout().endAfter(lastByte).isEmpty();
  }
}
