package org.urlonce.decide;

import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;

/** Gives each record's key to a sink, with the tally of that one occurrence. */
public final class KeyFeeder implements ChunkVisitor {
  /**
   * The start of the stand-in key for a record that has no key. No real key starts with these
   * bytes: a value is trimmed, and a row that began with them would be blank.
   */
  private static final byte[] STAND_IN = {' ', '\n'};

  private final KeySink sink;
  private final long firstPosition;
  private final Tally tally = new Tally();
  private final Bytes standIn = new Bytes();

  /** Feeds a sink, with positions that count on from {@code firstPosition}. */
  public KeyFeeder(KeySink sink, long firstPosition) {
    this.sink = sink;
    this.firstPosition = firstPosition;
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    Source source = chunk.source();

    Slice key = new Slice();
    Slice noPayload = new Slice();

    for (int record = 0; record < chunk.count(); record++) {

      if (chunk.key(record, key)) {
        sink.accept(key, tally.of(chunk, record, firstPosition), noPayload);
      } else if (source.isMain()) {
        long position = firstPosition + chunk.position(record);
        key.set(standIn.clear().add(STAND_IN).addSortable(position));
        sink.accept(
            key, tally.set(position, 1, Marks.NO_KEY).sums(chunk.sums(), record), noPayload);
      }
    }
  }

  @Override
  public void finish() throws IOException {
    sink.finish();
  }
}
