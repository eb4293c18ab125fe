package org.urlonce.decide;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.read.ChunkVisitor;

/** Where a method sends chunks once it has filled in their verdicts. */
public interface Delivery {
  /** Starts on a pass. Its visitors must be given every chunk from ticket 0 up to any one. */
  Supplier<ChunkVisitor> start() throws IOException;

  /** Delivers each chunk here and then there. */
  default Delivery and(Delivery other) {
    return () -> {
      Supplier<ChunkVisitor> first = start();
      Supplier<ChunkVisitor> second = other.start();
      return () -> first.get().then(second.get());
    };
  }
}
