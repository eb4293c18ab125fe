package org.urlonce.sort;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillRange;
import org.urlonce.work.Workers;

/** Reads what a {@link RunWriter} wrote. */
final class RunCursor {
  /** In {@link #shared}, after the last key. */
  static final int ENDED = -1;

  /**
   * The current key. Its array has room for four more bytes, so that a merge can read a whole
   * column.
   */
  final Bytes key = new Bytes();

  final Tally tally = new Tally();
  private final Slice payload = new Slice();

  /** How many of the key's first bytes are the same as in the key before. */
  int shared;

  private final Iterator<SpillRange> parts;
  private final int readAhead;
  private @Nullable FrameReader frames;
  private final Slice entries = new Slice();
  private boolean split;
  private int payloadLength;

  /**
   * A cursor just before the key at a fence, where these parts start. The fence's key stands in for
   * the previous key, since the prefix that the first entry shares is the same in both.
   */
  RunCursor(byte[] fenceKey, List<SpillRange> parts, int readAhead) {
    this.parts = parts.iterator();
    this.readAhead = readAhead;
    key.add(fenceKey).ensure(Integer.BYTES);
  }

  void advance() throws IOException {
    if (entries.isEmpty() && !nextFrame()) {
      shared = ENDED;
      return;
    }
    shared = entries.takeVarInt();
    int restLength = entries.takeVarInt();
    payloadLength = entries.takeVarInt();
    tally.takeFrom(entries);
    key.setLength(shared);
    key.ensure(restLength + Integer.BYTES);
    if (split) {
      readSplitKey(requireNonNull(frames), restLength);
    } else {
      int keyEnd = entries.from + restLength;
      key.add(entries.array, entries.from, keyEnd);
      entries.from = keyEnd + payloadLength;
      payload.set(entries.array, keyEnd, entries.from);
    }
  }

  /**
   * Points a slice at the payload, or at a copy, so that it outlasts the cursor's next move. A huge
   * payload is read only now, so that a merge holds one at a time.
   */
  void takePayload(Slice into, Bytes room) throws IOException {
    if (split) {
      requireNonNull(frames)
          .copyPayload(into.clear().set(Heap.bytes(payloadLength), 0, payloadLength).array, 0);
    } else {
      into.set(room.clear().add(payload));
    }
  }

  private void readSplitKey(FrameReader frames, int restLength) throws IOException {
    frames.next();
    frames.copyPayload(key.array(), shared);
    key.setLength(shared + restLength);
    frames.next();
  }

  private boolean nextFrame() throws IOException {
    Workers.checkInterrupt();
    while (frames == null || !frames.next()) {
      if (!parts.hasNext()) {
        payload.clear();
        return false;
      }
      frames = parts.next().read(readAhead);
    }
    split = frames.tag() == RunWriter.SPLIT_ENTRY;
    frames.payload(entries, new Bytes());
    return true;
  }
}
