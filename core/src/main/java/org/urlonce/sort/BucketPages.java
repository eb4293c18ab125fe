package org.urlonce.sort;

import java.util.Arrays;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;

/** Shares out one array, in pages, so that the entries of a bucket lie close together. */
final class BucketPages {
  private static final int PAGES_PER_BUCKET = 64;

  private final Bytes bytes = new Bytes();
  private final int capacity;
  private final int pageBytes;

  /** For each bucket, where its next entry goes and where that page ends. */
  private final int[] places;

  private final int[] pageEnds;

  BucketPages(int buckets, int capacity) {
    this.capacity = capacity;
    this.pageBytes = capacity / buckets / PAGES_PER_BUCKET;
    this.places = new int[buckets];
    this.pageEnds = new int[buckets];
  }

  /** The array as it is now. It has eight bytes past the last entry. */
  byte[] array() {
    return bytes.array();
  }

  int used() {
    return bytes.length();
  }

  /** Where an entry goes, or -1 if it does not fit. A long one has a page of just its size. */
  int reserve(int bucket, long size) {
    if (size > pageEnds[bucket] - places[bucket]) {
      if (size > pageBytes / 8) {
        return addPage(size);
      }
      int page = addPage(pageBytes);
      if (page < 0) {
        return page;
      }
      places[bucket] = page;
      pageEnds[bucket] = page + pageBytes;
    }
    places[bucket] += (int) size;
    return places[bucket] - (int) size;
  }

  void clear() {
    bytes.clear();
    Arrays.fill(pageEnds, 0);
  }

  private int addPage(long size) {
    int start = bytes.length();
    long end = start + size + Long.BYTES;
    if (end > capacity) {
      return -1;
    } else if (end > bytes.array().length) {
      bytes.resize(Heap.stepTo(capacity, (int) end));
    }
    bytes.setLength(start + (int) size);
    return start;
  }
}
