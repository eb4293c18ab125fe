package org.urlonce.decide;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ChunkVisitor;

/**
 * What a method starts from, besides the chunks that nobody has read.
 *
 * @param chunks those that an earlier method has read, or has made of what it knew
 * @param delivered how many of them need no delivery any more
 */
public record Backlog(ChunkIndex chunks, int delivered) {
  /** Replays the inputs' chunks that are still to be delivered. */
  void deliver(ChunkReader reader, Supplier<ChunkVisitor> visitors) throws IOException {
    int first = Math.max(delivered, chunks.listChunks());
    reader.replay(ChunkReader.WRITING, chunks, number -> number >= first, () -> true, visitors);
  }
}
