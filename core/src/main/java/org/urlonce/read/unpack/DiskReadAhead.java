package org.urlonce.read.unpack;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillFile;
import org.urlonce.work.Workers;

/**
 * The text of a compressed file whose turn has not come. While the job is waiting for the decoder
 * of an earlier file, this file's decoder goes on, and writes into a temporary file. In this way
 * all cores can unpack files for one output, however large the files are.
 *
 * <p>Without this, 32 gzip files for one output took 58% longer on 32 threads, in one run on a disk
 * that limits each file to 1 MB a second.
 */
final class DiskReadAhead implements PausingStream {
  private static final int FRAME_BYTES = 64 << 10;

  /** The job still counts as waiting for this long after its last wait. */
  private static final long WAITING_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final PausingStream text;
  private final SpillFile file;
  private final long mostBytes;
  private final AtomicLong lastWait;
  private final Bytes frame = new Bytes();
  private final Slice unread = new Slice();
  private @Nullable FrameReader frames;
  private boolean ended;

  /**
   * A failure in reading ahead. It is thrown only once the text before it has been read, as it
   * would be with no temporary file.
   */
  private @Nullable IOException failure;

  /**
   * Keeps up to {@code mostBytes} of a text in a file. Closing this closes the file.
   *
   * @param lastWait when the job last waited for any of its decoders
   */
  DiskReadAhead(PausingStream text, SpillFile file, long mostBytes, AtomicLong lastWait) {
    this.text = text;
    this.file = file;
    this.mostBytes = mostBytes;
    this.lastWait = lastWait;
  }

  @Override
  public void noteWait() {
    lastWait.set(System.nanoTime());
  }

  @Override
  public boolean runAhead() throws IOException {
    if (ended || failure != null || file.length() >= mostBytes) {
      return false;
    } else if (System.nanoTime() - lastWait.get() > WAITING_NANOS) {
      LockSupport.parkNanos(WAITING_NANOS / 2);
      return true;
    }
    frame.clear().ensure(FRAME_BYTES);
    try {
      int count = text.read(frame.array(), 0, FRAME_BYTES);
      ended = count < 0;
      frame.setLength(Math.max(0, count));
    } catch (IOException e) {
      failure = e;
    }
    file.append(0, frame);
    return true;
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    if (frames == null && file.length() > 0) {
      frames = file.read(0, file.length(), 0);
    }
    while (unread.isEmpty() && frames != null && frames.next()) {
      frames.payload(unread, frame);
    }
    if (unread.isEmpty()) {
      Workers.rethrow(failure);
      return ended ? -1 : text.read(into, from, count);
    }
    count = Math.min(count, unread.length());
    System.arraycopy(unread.array, unread.from, into, from, count);
    unread.from += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(text, file);
  }
}
