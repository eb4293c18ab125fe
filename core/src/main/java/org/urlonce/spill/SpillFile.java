package org.urlonce.spill;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Budget;

/**
 * Temporary data, as frames that one thread at a time appends and any number read back.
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
  private final long ownBlocks;
  private final byte[] header = new byte[HEADER];
  private final CRC32C crc = new CRC32C();

  /** The data is these blocks, then the file, then the bytes that are pending. */
  private final List<byte[]> blocks = new ArrayList<>();

  private final Bytes pending = new Bytes();
  private @Nullable DiskFile file;
  private long fileStart;

  /**
   * What lies between the file's start and this never changes again, so it is read with no lock.
   */
  private volatile long fileEnd;

  SpillFile(TempSpace space, long ownMemory) {
    this.space = space;
    this.block = space.blockBytes();
    this.ownBlocks = ownMemory / block;
  }

  /** Where the next frame goes. */
  public long length() {
    return Math.max(fileStart, fileEnd) + pending.length();
  }

  /**
   * Appends one frame, whose payload is {@code head} and then {@code body}. Returns the payload's
   * length.
   */
  public int append(long tag, Bytes head, Slice... body) throws IOException {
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
    synchronized (this) {
      write(header, 0, HEADER);
      write(head.array(), 0, head.length());
      for (Slice part : body) {
        write(part.array, part.from, part.to);
      }
    }
    return length;
  }

  /** Says that nothing more is appended, so that a file on the disk needs no buffer. */
  public synchronized void seal() throws IOException {
    if (file != null) {
      writeToFile(pending.array(), 0, pending.length());
      pending.clearAndShrink(0);
    }
  }

  /**
   * Reads the frames between two positions.
   *
   * @param readAhead how much to read at once; with 0, only headers are read until a payload is
   *     asked for
   */
  public FrameReader read(long start, long end, int readAhead) {
    return new FrameReader(
        this, start, end, Heap.bytes(Budget.clamp(end - start, HEADER, readAhead)));
  }

  /** A reader that stands at the frame which starts here. */
  public FrameReader frameAt(long position) throws IOException {
    FrameReader frame = read(position, position + HEADER, 0);
    frame.next();
    return frame;
  }

  @Override
  public void close() throws IOException {
    space.closed(this, Math.max(0, blocks.size() - ownBlocks));
    blocks.clear();
    pending.clearAndShrink(0);
    if (file != null) {
      space.delete(file, fileEnd - fileStart);
      file = null;
    }
  }

  IOException damaged() {
    return space.damaged();
  }

  void copy(long position, byte[] into, int from, int to) throws IOException {
    while (from < to) {
      long end = fileEnd;
      int count;
      if (position < end && position >= fileStart) {
        count = (int) Math.min(to - from, end - position);
        if (requireNonNull(file).read(position - fileStart, into, from, count) < count) {
          throw damaged();
        }
      } else {
        count = copyFromMemory(position, into, from, to - from);
      }
      position += count;
      from += count;
    }
  }

  /** Returns 0 if the bytes have just gone to the file. */
  private int copyFromMemory(long position, byte[] into, int from, int count) {
    byte[] stored;
    synchronized (this) {
      if (position >= fileStart) {
        long at = position - Math.max(fileStart, fileEnd);
        System.arraycopy(pending.array(), (int) Math.max(0, at), into, from, at < 0 ? 0 : count);
        return at < 0 ? 0 : count;
      }
      stored = blocks.get((int) (position / block));
    }
    int at = (int) (position % block);
    System.arraycopy(stored, at, into, from, Math.min(count, block - at));
    return Math.min(count, block - at);
  }

  private void write(byte[] bytes, int from, int to) throws IOException {
    if (file != null && to - from >= block / 2) {
      // A long payload is not worth a copy.
      writeToFile(pending.array(), 0, pending.length());
      pending.clear();
      writeToFile(bytes, from, to - from);
      return;
    }
    for (int count; from < to; from += count) {
      count = Math.min(to - from, block - pending.length());
      if (pending.add(bytes, from, from + count).length() == block) {
        storePending();
      }
    }
  }

  private void storePending() throws IOException {
    if (file == null && (blocks.size() < ownBlocks || space.takeBlock())) {
      byte[] copy = Heap.bytes(block);
      System.arraycopy(pending.array(), 0, copy, 0, block);
      blocks.add(copy);
      fileStart += block;
    } else {
      writeToFile(pending.array(), 0, block);
    }
    pending.clear();
  }

  private void writeToFile(byte[] bytes, int from, int count) throws IOException {
    if (file == null) {
      file = space.createFile();
    }
    file.write(bytes, from, count);
    fileEnd = Math.max(fileStart, fileEnd) + count;
    space.countWritten(count);
  }
}
