package org.urlonce.sort;

import java.util.Arrays;
import java.util.Comparator;
import org.urlonce.Keep;
import org.urlonce.bytes.Bytes;

/**
 * How a {@link Sorter} sorts.
 *
 * @param keep which of equal keys' payloads survives
 * @param descending whether keys come in falling order of their unsigned bytes, and not rising
 * @param fanIn the most runs to merge at once
 * @param tailBytes keys that differ only in so many last bytes stay in one range
 */
public record Sorting(Keep keep, boolean descending, int fanIn, int tailBytes) {
  Comparator<Run.Fence> fenceOrder() {
    Comparator<Run.Fence> rising = (a, b) -> Arrays.compareUnsigned(a.key(), b.key());
    return descending ? rising.reversed() : rising;
  }

  boolean isBefore(Bytes key, byte[] other) {
    int order = Arrays.compareUnsigned(key.array(), 0, key.length(), other, 0, other.length);
    return descending ? order > 0 : order < 0;
  }
}
