package org.urlonce.survey;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.urlonce.bytes.Slice;

/**
 * A sample of pages, with the distinct URLs of each page. A page is in the sample if its hash
 * starts with enough zero bits. Whenever the memory is full even with large pages trimmed, one more
 * zero bit is required, which drops half of the pages.
 */
final class PageSample {
  /**
   * The memory of the Java objects for one URL or page in this class, or for one URL or parameter
   * in {@link SampleFigures}.
   */
  private static final int OBJECT_BYTES = 120;

  /**
   * Once the memory has been full, a page keeps at most this many URLs, so that no page crowds out
   * the others.
   */
  private static final int MOST_VARIANTS = 256;

  private final long capacity;
  private final Map<Long, TreeMap<Long, byte[]>> pages = new HashMap<>();
  private volatile int zeros;
  private boolean isWhole = true;
  private long bytes;

  PageSample(long capacity) {
    this.capacity = capacity;
  }

  void add(long pageHash, long urlHash, Slice url) {
    if (Long.numberOfLeadingZeros(pageHash) >= zeros) {
      insert(pageHash, urlHash, url);
    }
  }

  /** Whether it holds every distinct URL. */
  synchronized boolean isWhole() {
    return isWhole;
  }

  /** How many pages of the input each page in the sample stands for. */
  long scale() {
    return 1L << zeros;
  }

  /** The sampled URLs, shortest first, since short ones make the best examples. */
  synchronized List<byte[]> urls() {
    return pages.values().stream()
        .flatMap(page -> page.values().stream())
        .sorted(
            Comparator.<byte[]>comparingInt(url -> url.length)
                .thenComparing(Arrays::compareUnsigned))
        .toList();
  }

  private synchronized void insert(long pageHash, long urlHash, Slice url) {
    if (url.length() > capacity / 64) {
      isWhole = false;
      return;
    } else if (Long.numberOfLeadingZeros(pageHash) < zeros) {
      return;
    }
    TreeMap<Long, byte[]> page = pages.computeIfAbsent(pageHash, unused -> new TreeMap<>());
    if (!page.containsKey(urlHash)
        && (isWhole || page.size() < MOST_VARIANTS || urlHash < page.lastKey())) {
      byte[] copy = url.toArray();
      page.put(urlHash, copy);
      bytes += cost(copy);
      trim(page);
    }
    while (bytes > capacity && zeros < Long.SIZE - 2) {
      shrink();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void shrink() {
    zeros += isWhole ? 0 : 1;
    isWhole = false;
    pages.keySet().removeIf(hash -> Long.numberOfLeadingZeros(hash) < zeros);
    pages.values().forEach(this::trim);
    bytes =
        pages.values().stream()
            .flatMap(page -> page.values().stream())
            .mapToLong(PageSample::cost)
            .sum();
  }

  private void trim(NavigableMap<Long, byte[]> page) {
    while (!isWhole && page.size() > MOST_VARIANTS) {
      bytes -= cost(page.pollLastEntry().getValue());
    }
  }

  private static long cost(byte[] url) {
    long objects = 3;
    for (byte c : url) {
      objects += c == '?' || c == '&' ? 1 : 0;
    }
    return url.length + objects * OBJECT_BYTES;
  }
}
