package org.urlonce.spill;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** A cursor over some of a file's frames. Whatever it returns has passed its checksum. */
public final class FrameReader {
  private final SpillFile file;
  private final long end;
  private final byte[] buffer;

  /** The buffer holds the file from {@code bufferStart} to {@code bufferEnd}. */
  private long bufferStart;

  private long bufferEnd;
  private long frameStart;
  private long frameEnd;
  private long tag;
  private int payloadCrc;

  FrameReader(SpillFile file, long start, long end, byte[] buffer) {
    this.file = file;
    this.end = end;
    this.buffer = buffer;
    frameEnd = start;
  }

  /** Moves to the next frame, if there is one. */
  public boolean next() throws IOException {
    frameStart = frameEnd;
    if (frameStart == end) {
      return false;
    }
    int at = load(frameStart, SpillFile.HEADER);
    if (Checksum.of(buffer, at, at + SpillFile.HEADER_CRC_AT)
        != Words.getInt(buffer, at + SpillFile.HEADER_CRC_AT)) {
      throw file.damaged();
    }
    tag = Words.getLong(buffer, at);
    payloadCrc = Words.getInt(buffer, at + SpillFile.PAYLOAD_CRC_AT);
    frameEnd = frameStart + SpillFile.HEADER + Words.getInt(buffer, at + SpillFile.LENGTH_AT);
    return true;
  }

  public long tag() {
    return tag;
  }

  public int length() {
    return (int) (frameEnd - frameStart - SpillFile.HEADER);
  }

  /**
   * Points {@code into} at the payload, until the cursor moves.
   *
   * @param overflow takes a payload that is larger than the read-ahead
   */
  public Slice payload(Slice into, Bytes overflow) throws IOException {
    int length = length();
    if (length <= buffer.length) {
      int at = load(frameStart + SpillFile.HEADER, length);
      verify(buffer, at);
      return into.set(buffer, at, at + length);
    }
    overflow.clear().ensure(length);
    copyPayload(overflow.array(), 0);
    return into.set(overflow.array(), 0, length);
  }

  /** Copies the payload to this place in an array. */
  public void copyPayload(byte[] into, int at) throws IOException {
    file.copy(frameStart + SpillFile.HEADER, into, at, at + length());
    verify(into, at);
  }

  private void verify(byte[] payload, int from) throws IOException {
    if (Checksum.of(payload, from, from + length()) != payloadCrc) {
      throw file.damaged();
    }
  }

  /** Gets these bytes of the file into the buffer, and returns where they are in it. */
  private int load(long position, int length) throws IOException {
    if (position + length > bufferEnd) {
      int kept = (int) Math.max(0, bufferEnd - position);
      System.arraycopy(buffer, (int) (bufferEnd - bufferStart) - kept, buffer, 0, kept);
      bufferStart = position;
      bufferEnd = Math.min(end, position + buffer.length);
      file.copy(position + kept, buffer, kept, (int) (bufferEnd - position));
    }
    return (int) (position - bufferStart);
  }
}
