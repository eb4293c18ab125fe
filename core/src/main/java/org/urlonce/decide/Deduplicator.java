package org.urlonce.decide;

import java.io.IOException;
import java.util.Optional;

/** One method of finding duplicates. */
public interface Deduplicator {
  /**
   * Gives verdicts on the backlog's chunks and on all that are unread, and delivers them.
   *
   * @return what is left for the next method, if this one has run out of room
   */
  Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException;

  /** How many distinct keys were lost, as far as it can tell. */
  default long estimatedLoss() {
    return 0;
  }
}
