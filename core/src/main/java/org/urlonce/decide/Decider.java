package org.urlonce.decide;

import java.io.IOException;
import org.urlonce.Totals;
import org.urlonce.read.ChunkReader;

/** One method of finding duplicates. */
public interface Decider {
  /** What {@link Totals#method} calls it. */
  String name();

  /**
   * Gives verdicts on the chunks and delivers them. A method that runs out of room returns false,
   * and leaves the passes so that another can go on from there.
   */
  boolean decide(ChunkReader passes, Delivery delivery) throws IOException;

  /** How many distinct keys were lost, as far as it can tell. */
  default long estimatedLoss() {
    return 0;
  }
}
