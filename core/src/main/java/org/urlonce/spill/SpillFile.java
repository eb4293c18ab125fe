package org.urlonce.spill;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Budget;

/**
 * Temporary data, as frames that one thread appends and any number read back.
 *
 * <pre>
 * frame = tag (8 bytes), length (4), CRC of the payload (4), CRC of these 16 bytes (4), payload
 * </pre>
 *
 * The header has a checksum of its own so that a reader can trust it while skipping the payload.
 */
public final class SpillFile implements Closeable {
  static final int LENGTH_AT = 8;
  static final int PAYLOAD_CRC_AT = 12;
  static final int HEADER_CRC_AT = 16;
  static final int HEADER = 20;

  private final TempSpace space;
  private final int block;
  private final byte[] header = new byte[HEADER];
  private final CRC32C crc = new CRC32C();

  /** The tape is these pages, then the file, then the bytes that are pending. */
  private final List<byte[]> pages = new ArrayList<>();

  private @Nullable DiskFile file;
  private long fileBytes;
  private final Bytes pending = new Bytes();

  SpillFile(TempSpace space) {
    this.space = space;
    this.block = space.blockBytes();
  }

  /** Where the next frame goes. */
  public long length() {
    return (long) pages.size() * block + fileBytes + pending.length();
  }

  /** Appends one frame, whose payload is {@code head} and then {@code body}. */
  public void append(long tag, Bytes head, Slice... body) throws IOException {
    int length = head.length();
    crc.reset();
    crc.update(head.array(), 0, length);
    for (Slice part : body) {
      crc.update(part.array, part.from, part.length());
      length += part.length();
    }
    Words.setLong(header, 0, tag);
    Words.setInt(header, LENGTH_AT, length);
    Words.setInt(header, PAYLOAD_CRC_AT, (int) crc.getValue());
    Words.setInt(header, HEADER_CRC_AT, Checksum.of(header, 0, HEADER_CRC_AT));
    write(header, 0, HEADER);
    write(head.array(), 0, head.length());
    for (Slice part : body) {
      write(part.array, part.from, part.to);
    }
  }

  /**
   * Reads the frames between two positions. No other thread may be appending meanwhile.
   *
   * @param readAhead how much to read at once; with 0, only headers are read until a payload is
   *     asked for
   */
  public FrameReader read(long start, long end, int readAhead) {
    return new FrameReader(
        this, start, end, Heap.bytes(Budget.clamp(end - start, HEADER, readAhead)));
  }

  @Override
  public void close() throws IOException {
    space.closed(this, pages.size());
    pages.clear();
    pending.clearAndShrink(0);
    IOUtils.close(file);
  }

  IOException damaged() {
    return space.damaged();
  }

  void copy(long position, byte[] into, int from, int to) throws IOException {
    long fileStart = (long) pages.size() * block;
    while (from < to) {
      int count = to - from;
      if (position < fileStart) {
        int at = (int) (position % block);
        count = Math.min(count, block - at);
        System.arraycopy(pages.get((int) (position / block)), at, into, from, count);
      } else if (file != null && position < fileStart + fileBytes) {
        count = (int) Math.min(count, fileStart + fileBytes - position);
        if (file.read(position - fileStart, into, from, count) < count) {
          throw damaged();
        }
      } else {
        System.arraycopy(
            pending.array(), (int) (position - fileStart - fileBytes), into, from, count);
      }
      position += count;
      from += count;
    }
  }

  private void write(byte[] bytes, int from, int to) throws IOException {
    while (from < to) {
      int count = Math.min(to - from, block - pending.length());
      if (count == block) {
        store(bytes, from);
      } else if (pending.add(bytes, from, from + count).length() == block) {
        store(pending.array(), 0);
        pending.clear();
      }
      from += count;
    }
  }

  private void store(byte[] bytes, int from) throws IOException {
    if (file == null && space.takePage()) {
      byte[] page = Heap.bytes(block);
      System.arraycopy(bytes, from, page, 0, block);
      pages.add(page);
      return;
    }
    if (file == null) {
      file = space.createFile();
    }
    file.write(bytes, from, block);
    fileBytes += block;
    space.countWritten(block);
  }
}
