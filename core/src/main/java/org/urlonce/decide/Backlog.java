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
 */
public record Backlog(ChunkIndex chunks) {
  /** Replays the inputs' chunks for the last time. */
  void deliver(ChunkReader reader, Supplier<ChunkVisitor> visitors) throws IOException {
    reader.replayLast(chunks, chunks.listChunks(), () -> true, visitors);
  }
}
