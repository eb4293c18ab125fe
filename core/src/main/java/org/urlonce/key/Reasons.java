package org.urlonce.key;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import org.urlonce.Reason;

/** Counts records by why they were not written. Not for several threads at once. */
@SuppressWarnings("EnumOrdinal") // The ordinals are never stored outside a run.
public final class Reasons {
  private final long[] counts = new long[Reason.values().length];

  public void add(Reason reason, long count) {
    counts[reason.ordinal()] += count;
  }

  public void addAll(Reasons other) {
    Arrays.setAll(counts, reason -> counts[reason] + other.counts[reason]);
  }

  public long total() {
    return Arrays.stream(counts).sum();
  }

  /** The count for each reason but {@link Reason#DUPLICATE}. */
  public Map<Reason, Long> toMap() {
    Map<Reason, Long> map = new EnumMap<>(Reason.class);
    EnumSet.complementOf(EnumSet.of(Reason.DUPLICATE))
        .forEach(reason -> map.put(reason, counts[reason.ordinal()]));
    return map;
  }
}
