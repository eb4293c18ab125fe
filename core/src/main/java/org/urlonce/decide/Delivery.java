package org.urlonce.decide;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.read.chunk.ChunkVisitor;

/** Where a method sends chunks once it has filled in their verdicts. */
public interface Delivery {
  /**
   * Starts a pass. Its visitors must be given the chunks from ticket 0 on with no gap, but the pass
   * may stop early.
   */
  Supplier<ChunkVisitor> start() throws IOException;

  /** Delivers each chunk to this delivery and then to the other. */
  default Delivery and(Delivery other) {
    return () -> {
      Supplier<ChunkVisitor> first = start();
      Supplier<ChunkVisitor> second = other.start();
      return () -> first.get().then(second.get());
    };
  }
}
