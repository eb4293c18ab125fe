package org.urlonce.sort;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.spill.FrameReader;
import org.urlonce.work.Workers;

/** Reads what a {@link RunWriter} wrote. */
final class RunCursor {
  /** In {@link #shared}, after the last key. */
  static final int ENDED = -1;

  /** Its array has room for four bytes more. */
  final Bytes key = new Bytes();

  final Tally tally = new Tally();
  final Slice payload = new Slice();

  /** How many of the key's first bytes are those of the key before. */
  int shared;

  private final FrameReader frames;
  private final Slice entries = new Slice();
  private boolean split;

  /**
   * Stands before the key at a fence. The fence's key stands in for the key before, since both have
   * the bytes that are shared.
   */
  RunCursor(Run run, Run.Fence from, int readAhead) {
    frames = run.frames().file().read(from.position(), run.frames().end(), readAhead);
    key.add(from.key()).ensure(Integer.BYTES);
  }

  void advance() throws IOException {
    if (entries.isEmpty() && !nextFrame()) {
      shared = ENDED;
      return;
    }
    shared = entries.takeVarInt();
    int restLength = entries.takeVarInt();
    int payloadLength = entries.takeVarInt();
    tally.takeFrom(entries);
    key.setLength(shared);
    key.ensure(restLength + Integer.BYTES);
    if (split) {
      readSplitEntry(restLength, payloadLength);
    } else {
      int keyEnd = entries.from + restLength;
      key.add(entries.array, entries.from, keyEnd);
      entries.from = keyEnd + payloadLength;
      payload.set(entries.array, keyEnd, entries.from);
    }
  }

  /** Whether the payload has an array of its own, which stays as it is when the cursor moves. */
  boolean ownsPayload() {
    return split;
  }

  private void readSplitEntry(int restLength, int payloadLength) throws IOException {
    payload.clear();
    frames.next();
    frames.copyPayload(key.array(), shared);
    key.setLength(shared + restLength);
    frames.next();
    frames.copyPayload(payload.set(Heap.bytes(payloadLength), 0, payloadLength).array, 0);
  }

  private boolean nextFrame() throws IOException {
    Workers.checkInterrupt();
    if (!frames.next()) {
      payload.clear();
      return false;
    }
    split = frames.tag() == RunWriter.SPLIT_ENTRY;
    frames.payload(entries, new Bytes());
    return true;
  }
}
