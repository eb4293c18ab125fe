package org.urlonce.sort;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.spill.Frames;
import org.urlonce.work.Crew;

/** Reads what a {@link RunWriter} wrote. */
final class RunCursor {
  /** In {@link #shared}, after the last key. Such a cursor loses every game of a merge. */
  static final int ENDED = -1;

  final Bytes key = new Bytes();
  final Tally tally = new Tally();
  final Slice payload = new Slice();

  /** How many of the key's first bytes are those of the key before. A merge keeps it up to date. */
  int shared;

  private final Frames frames;
  private final Bytes overflow;
  private final Slice entries = new Slice();

  /**
   * Stands before the key at a fence. The fence's key stands in for the key before, since both have
   * the bytes that are shared.
   *
   * @param overflow for frames too large to read ahead, shared by all cursors of a merge
   */
  RunCursor(Run run, Run.Fence from, int readAhead, Bytes overflow) {
    this.frames = run.frames().tape().read(from.position(), run.frames().end(), readAhead);
    this.overflow = overflow;
    key.add(from.key());
  }

  void advance() throws IOException {
    if (entries.isEmpty() && !nextFrame()) {
      shared = ENDED;
      return;
    }
    shared = entries.takeVarInt();
    int keyEnd = entries.takeVarInt();
    int payloadLength = entries.takeVarInt();
    tally.takeFrom(entries);
    keyEnd += entries.from;
    key.setLength(shared);
    key.add(entries.array, entries.from, keyEnd);
    entries.from = keyEnd + payloadLength;
    payload.set(entries.array, keyEnd, entries.from);
    if (usesOverflow()) {
      payload.set(Slice.of(payload.toArray()));
      entries.set(Slice.of(entries.toArray()));
    }
  }

  private boolean nextFrame() throws IOException {
    Crew.checkInterrupt();
    if (!frames.next()) {
      return false;
    }
    frames.payload(entries, overflow);
    return true;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean usesOverflow() {
    return entries.array == overflow.array();
  }
}
