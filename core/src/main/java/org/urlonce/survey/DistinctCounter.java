package org.urlonce.survey;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;

/**
 * Estimates the distinct keys of all URLs from those that a {@link UrlSampler} has let through. The
 * keys of the hot URLs are all counted. What the other URLs add to them is seen on the sampled
 * pages, and scaled up.
 */
final class DistinctCounter {
  private final UltraLogLog hot;
  private final UltraLogLog sampled;
  private final UltraLogLog hotAndSampled;

  /** With 15 bits, the standard error of each part is 0.4%, and with 14 it is 0.6%. */
  DistinctCounter(int bits) {
    hot = UltraLogLog.create(bits);
    sampled = UltraLogLog.create(bits);
    hotAndSampled = UltraLogLog.create(bits);
  }

  static int bytes(int bits) {
    return 3 << bits;
  }

  /** Adds a key of the URL that the screen stands at. */
  void add(long hash, UrlSampler screen) {
    if (screen.isHot()) {
      hot.add(hash);
    }
    if (screen.isSampled()) {
      sampled.add(hash);
      if (screen.isHot()) {
        hotAndSampled.add(hash);
      }
    }
  }

  void addAll(DistinctCounter other) {
    hot.add(other.hot);
    sampled.add(other.sampled);
    hotAndSampled.add(other.hotAndSampled);
  }

  double estimate() {
    return hot.getDistinctCountEstimate()
        + UrlSampler.ONE_IN
            * (sampled.getDistinctCountEstimate() - hotAndSampled.getDistinctCountEstimate());
  }
}
