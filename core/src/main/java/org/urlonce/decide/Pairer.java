package org.urlonce.decide;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;
import org.urlonce.work.Budget;

/**
 * The sieve's second step, for one thread: finds the entries of a partition that share a
 * fingerprint.
 *
 * <p>Every occurrence but the earliest gets a <i>link</i> from an earlier one, along which the
 * second read sends the earlier one's key. Where the entries arrive in order, the link comes from
 * the occurrence just before. So a frequent key is in transit only once for each thread at any
 * time, and not once for each repeat.
 *
 * <p>In a job with no tallies, the keys of lists come last, as probes. Their links lead to the
 * first occurrence in the inputs, which so learns in the second read which lists have its key.
 *
 * <pre>
 * slot = fingerprint, number of its group plus one; 0 if it is free
 * </pre>
 *
 * Entries that the table has no room for are partitioned again. Each round finishes as many groups
 * as the table holds.
 */
final class Pairer {
  private static final int PREFETCHED = 256;
  private static final int OVERFLOW_BITS = 4;
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private final PagePool pool;
  private final ChunkShuffle.Port links;
  private final @Nullable GroupTallies tallies;
  private final ChunkIndex chunks;
  private final int mostSlots;
  private final Bytes buffer = new Bytes();
  private final Slice entries = new Slice();
  private final int[] repeatGroups = new int[PREFETCHED + 1];
  private final long[] repeatPositions = new long[PREFETCHED + 1];

  private long[] slots = {};
  private int slotCount;
  private int capacity;
  private int groups;

  /** For each group, its earliest position in the inputs, and the position that came last. */
  private long[] firsts = {};

  private long[] latests = {};
  private final Tally tally = new Tally();
  private long marker;
  private boolean hasProbes;
  private @Nullable FingerprintWriter overflow;
  private final Deque<Shuffle> leftOver = new ArrayDeque<>();

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private long touched;

  /**
   * Pairs in a table of at most this many bytes.
   *
   * @param tallies sums up the groups too, or null if the job needs no sums
   */
  Pairer(
      PagePool pool,
      int bytes,
      ChunkIndex chunks,
      ChunkShuffle.Port links,
      @Nullable GroupTallies tallies) {
    this.chunks = chunks;
    this.pool = pool;
    this.links = links;
    this.tallies = tallies;
    int bytesPerGroup = 2 * Long.BYTES + (tallies == null ? 0 : tallies.bytesPerGroup());
    this.mostSlots =
        Integer.highestOneBit(
            Budget.clamp(
                bytes / (Long.BYTES + bytesPerGroup * 3 / 4), 16, 1 << FingerprintWriter.LOW_BITS));
  }

  /**
   * Pairs the entries of a partition, of which there are at most {@code count}, and then its
   * probes.
   */
  void pair(
      IOFunction<Bytes, ShuffleReader> partition,
      IOFunction<Bytes, ShuffleReader> probes,
      long count)
      throws IOException {
    Closeable closing = () -> IOUtils.close(leftOver.toArray(new Closeable[0]));
    try (closing) {
      fill(count, partition.apply(buffer), probes.apply(buffer));
      while (!leftOver.isEmpty()) {
        Shuffle rest = leftOver.getFirst();
        int[] addresses = rest.largestFirst();
        if (addresses.length == 0) {
          leftOver.pop().close();
        } else {
          fill(rest.bytes(addresses[0]) / Long.BYTES, rest.take(addresses[0], buffer));
        }
      }
    }
  }

  private void fill(long count, ShuffleReader... readers) throws IOException {
    resize(count);
    for (ShuffleReader reader : readers) {
      while (reader.next(entries)) {
        takeAll();
      }
    }
    if (overflow != null) {
      overflow.finish();
      overflow = null;
    }
    for (int group = 0; hasProbes && group < groups; group++) {
      endProbes(group);
    }
    if (tallies != null) {
      tallies.drain(groups);
    }
  }

  private void takeAll() throws IOException {
    while (!entries.isEmpty()) {
      if (groups < capacity && FingerprintWriter.isBare(marker)) {
        int count =
            Math.min(Math.min(PREFETCHED, capacity - groups), entries.length() / Long.BYTES);
        prefetch(count);
        link(insert(count));
      } else {
        takeOne();
      }
    }
  }

  /** Empties the table, and sizes it to stay in the cache. */
  private void resize(long count) {
    slotCount = (int) Math.min(mostSlots, Long.highestOneBit(Math.max(8, count + count / 2)) * 2);
    capacity = slotCount / 4 * 3;
    if (slots.length < slotCount) {
      slots = Heap.longs(slotCount);
      firsts = Heap.longs(capacity + 1);
      latests = Heap.longs(capacity + 1);
    } else {
      Arrays.fill(slots, 0, slotCount, 0);
    }
    if (tallies != null) {
      tallies.reserve(capacity);
    }
    groups = 0;
    hasProbes = false;
  }

  /**
   * Prefetches the slots of the next {@code count} entries. A large input's table outgrows the
   * cache, and loading the slots together lets the cache misses overlap.
   */
  private void prefetch(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += slots[home(Words.getLong(entries.array, entries.from + i * Long.BYTES))];
    }
    touched = sum;
  }

  /**
   * Puts up to {@code count} entries that have no state in the table, and returns how many were
   * repeats. The processor cannot predict whether an entry is a repeat, so there is no branch: both
   * outcomes are written, and only the counters depend on which is true.
   */
  private int insert(int count) {
    byte[] bytes = entries.array;
    long[] slots = this.slots;
    int groups = this.groups;
    int repeats = 0;
    int end = entries.from + count * Long.BYTES;

    for (int at = entries.from; at < end; at += Long.BYTES) {
      long entry = Words.getLong(bytes, at);
      if (FingerprintWriter.isMarker(entry)) {
        marker = entry;
        end = FingerprintWriter.isBare(entry) ? end : at + Long.BYTES;
        continue;
      }
      long position = FingerprintWriter.position(marker, entry);
      int index = seek(entry);
      long slot = slots[index];
      long known = (slot | -slot) >> 63;
      slots[index] = slot | (~known & (FingerprintWriter.fingerprint(entry) | (groups + 1)));
      firsts[groups] = position;
      latests[groups] = position;
      repeatGroups[repeats] = (int) (slot & FingerprintWriter.LOW) - 1;
      repeatPositions[repeats] = position;
      repeats -= (int) known;
      groups += 1 + (int) known;
    }
    entries.from = end;
    this.groups = groups;
    return repeats;
  }

  /**
   * The slow path, for a probe, and for an entry that has a state or meets a full table. If the
   * full table lacks the entry's fingerprint, the entry goes to the overflow.
   */
  private void takeOne() throws IOException {
    long entry = entries.takeLong();
    if (FingerprintWriter.isMarker(entry)) {
      marker = entry;
      return;
    }
    long position = FingerprintWriter.position(marker, entry);
    int index = seek(entry);
    int group = (int) (slots[index] & FingerprintWriter.LOW) - 1;
    if (FingerprintWriter.isProbe(marker)) {
      if (group >= 0) {
        linkProbe(group, position);
      } else if (overflow != null) {
        postOverflow(entry);
      }
      return;
    }
    FingerprintWriter.takeState(
        marker, tallies == null ? 0 : tallies.sumWords(), entries, occurrence(position));
    if (group >= 0) {
      link(group, tally);
    } else if (groups == capacity) {
      postOverflow(entry);
    } else {
      firsts[groups] = position;
      latests[groups] = position;
      requireNonNull(tallies).start(groups, tally);
      slots[index] = FingerprintWriter.fingerprint(entry) | ++groups;
    }
  }

  private void postOverflow(long entry) throws IOException {
    if (overflow == null) {
      leftOver.push(new Shuffle(pool));
      overflow = new FingerprintWriter(leftOver.getFirst(), 1 << OVERFLOW_BITS);
    }
    long mixed = Long.rotateLeft(FingerprintWriter.fingerprint(entry), 7 * leftOver.size()) * MIX;
    overflow.post((int) (mixed >>> (Long.SIZE - OVERFLOW_BITS)), marker, entry, tally);
  }

  private Tally occurrence(long position) {
    return tallies != null ? tallies.occurrence(position, tally) : tally.set(position, 1, 0);
  }

  /** The slot that has an entry's fingerprint, or else the free one where it goes. */
  private int seek(long entry) {
    int mask = slotCount - 1;
    int index = home(entry);
    while (isOfAnother(slots[index], entry)) {
      index = (index + 1) & mask;
    }
    return index;
  }

  private int home(long entry) {
    return (int) (entry >>> FingerprintWriter.LOW_BITS) & (slotCount - 1);
  }

  /**
   * Whether a slot is taken by another fingerprint. Then its group number and the XOR of the two
   * fingerprints are both above 0, so both negations are negative. Two separate tests would be
   * slower, since the processor cannot predict whether a slot is free.
   */
  private static boolean isOfAnother(long slot, long entry) {
    return (-(slot & FingerprintWriter.LOW) & -((slot ^ entry) >>> FingerprintWriter.LOW_BITS)) < 0;
  }

  private void link(int repeats) throws IOException {
    for (int i = 0; i < repeats; i++) {
      link(repeatGroups[i], occurrence(repeatPositions[i]));
    }
  }

  /**
   * Links an occurrence to another of its group. The link is addressed to the earlier record, and
   * holds the distance to the later one.
   */
  private void link(int group, Tally more) throws IOException {
    long position = more.position;
    long first = firsts[group];
    long latest = latests[group];
    if (tallies != null) {
      tallies.add(group, first, more);
    }
    long other = latest < position ? latest : first;
    firsts[group] = Math.min(first, position);
    latests[group] = position;
    links.post(Math.min(other, position), Math.abs(position - other));
  }

  /**
   * Probes of one list that come in order form a chain, and only its end is linked to the inputs.
   * So a key that a list repeats is not in transit once for each repeat.
   */
  private void linkProbe(int group, long position) throws IOException {
    long latest = latests[group];
    if (latest < position
        && chunks.marksOf(Chunk.numberOf(latest)) == chunks.marksOf(Chunk.numberOf(position))) {
      links.post(latest, position - latest);
    } else {
      endProbes(group);
    }
    latests[group] = position;
    hasProbes = true;
  }

  /** Links the end of a group's chain of probes, if it has one. Lists lie before all inputs. */
  private void endProbes(int group) throws IOException {
    if (latests[group] < firsts[group]) {
      links.post(latests[group], firsts[group] - latests[group]);
    }
  }
}
