package org.urlonce.decide;

import org.urlonce.bytes.Heap;
import org.urlonce.read.Chunk;
import org.urlonce.work.Budget;

/**
 * One shard of the sieve: for each hash seen so far, where it first came.
 *
 * <pre>
 * slot = 24 bits of the hash, 40 bits of position plus one; 0 if it is free
 * </pre>
 *
 * The slot's place stands for 20 to 26 more bits, so two keys seldom share a fingerprint.
 */
final class Fingerprints {
  /** Returned for a fingerprint that was not there before. */
  static final long NEW = -1;

  /** The chunks whose positions fit a slot. */
  static final int MOST_CHUNKS = (1 << (40 - Chunk.INDEX_BITS)) - 1;

  private static final int POSITION_BITS = 40;

  /** Past this, the runs of full slots that a probe must walk grow long. */
  private static final double MOST_LOAD = 0.92;

  /** A probe seldom goes further, so the cache lines of this stretch are loaded ahead. */
  private static final int LIKELY_PROBES = 6;

  private final int slotCount;
  private final int capacity;
  private long[] slots = {};
  private int size;

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private long touched;

  Fingerprints(long bytes) {
    slotCount = Budget.clamp(bytes / Long.BYTES, 2, 1 << 30);
    capacity = (int) (slotCount * MOST_LOAD);
  }

  int size() {
    return size;
  }

  int capacity() {
    return capacity;
  }

  /**
   * Looks up some keys, and claims the new ones. Returns false, and does nothing, if it is full.
   */
  boolean claim(
      Chunk chunk, int[] records, long[] hashes, int from, int to, long[] firstPositions) {
    if (size + to - from > capacity) {
      return false;
    } else if (slots.length == 0) {
      slots = Heap.longs(slotCount);
    }
    long sum = 0;
    for (int i = from; i < to; i++) {
      int home = home(hashes[i]);
      sum += slots[home] + slots[Math.min(home + LIKELY_PROBES, slots.length - 1)];
    }
    touched = sum;
    for (int i = from; i < to; i++) {
      firstPositions[records[i]] = claim(hashes[i], chunk.position(records[i]));
    }
    return true;
  }

  private long claim(long hash, long position) {
    long fingerprint = hash << POSITION_BITS;
    for (int index = home(hash); ; index = index + 1 == slots.length ? 0 : index + 1) {
      long slot = slots[index];
      if (slot == 0) {
        slots[index] = fingerprint | (position + 1);
        size++;
        return NEW;
      } else if ((slot ^ fingerprint) >>> POSITION_BITS == 0) {
        return (slot ^ fingerprint) - 1;
      }
    }
  }

  /** From the 32 bits above the fingerprint. The top bits choose the shard. */
  private int home(long hash) {
    return (int) (((hash >>> 24 & 0xFFFF_FFFFL) * slots.length) >>> 32);
  }
}
