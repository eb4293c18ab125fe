package org.urlonce.decide;

import java.io.IOException;
import java.util.Optional;
import org.urlonce.read.chunk.ChunkIndex;

/** One method of finding duplicates. */
public interface Deduplicator {
  /**
   * Gives verdicts on the chunks that an earlier method has left, and on all that are unread, and
   * delivers them.
   *
   * @return what is left for the next method, if this one has run out of room
   */
  Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException;

  /** How many distinct keys were lost, as far as it can tell. */
  default long estimatedLoss() {
    return 0;
  }
}
