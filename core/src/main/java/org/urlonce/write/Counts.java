package org.urlonce.write;

import org.urlonce.decide.Delivery;
import org.urlonce.decide.Verdict;
import org.urlonce.key.Reasons;

/**
 * Counts verdicts. Each thread has a counter of its own, and the sums are read when all are done.
 */
public final class Counts {
  private long kept;
  private final Reasons filtered = new Reasons();
  private long noKey;

  public synchronized long kept() {
    return kept;
  }

  public synchronized Reasons filtered() {
    return filtered;
  }

  public synchronized long noKey() {
    return noKey;
  }

  /** Counts the verdicts on the inputs' chunks. */
  public Delivery delivery() {
    return () ->
        () ->
            chunk -> {
              if (chunk.source().isMain()) {
                Counts own = new Counts();
                long[] verdicts = chunk.verdicts();
                for (int record = 0; record < chunk.count(); record++) {
                  own.add(verdicts[record]);
                }
                addAll(own);
              }
            };
  }

  /** Not for several threads at once. */
  public void add(long verdict) {
    // Without branches, since duplicates come at random.
    kept += -verdict >>> 63;
    if (verdict == Verdict.NO_KEY) {
      noKey++;
      kept++;
    } else if (verdict < 0) {
      filtered.add(Verdict.reason(verdict), 1);
    }
  }

  public synchronized void addAll(Counts other) {
    kept += other.kept;
    filtered.addAll(other.filtered);
    noKey += other.noKey;
  }
}
