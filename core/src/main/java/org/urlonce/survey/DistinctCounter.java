package org.urlonce.survey;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import org.jspecify.annotations.Nullable;

/**
 * Counts distinct hashes, with a standard error of 0.4%. Once there are many, it looks at only a
 * part of them.
 */
final class DistinctCounter {
  private static final int BITS = 16;

  /** One in so many hashes is always looked at. */
  private static final int THINNING = 32;

  /** With so many of those, they are as good a sample as the counter can use. */
  private static final int ENOUGH = 1 << 16;

  private final UltraLogLog thinned = UltraLogLog.create(BITS);
  private @Nullable UltraLogLog all = UltraLogLog.create(BITS);
  private long added;

  void add(long hash) {
    if (all != null) {
      all.add(hash);
    }
    // The counter goes by the high bits.
    if ((hash & (THINNING - 1)) == 0) {
      thinned.add(hash);
      if (all != null
          && ++added % (ENOUGH / 4) == 0
          && thinned.getDistinctCountEstimate() > ENOUGH) {
        all = null;
      }
    }
  }

  void addAll(DistinctCounter other) {
    thinned.add(other.thinned);
    all = all == null || other.all == null ? null : all.add(other.all);
  }

  long estimate() {
    return Math.round(
        all != null
            ? all.getDistinctCountEstimate()
            : THINNING * thinned.getDistinctCountEstimate());
  }
}
