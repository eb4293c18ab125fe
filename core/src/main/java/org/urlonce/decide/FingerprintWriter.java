package org.urlonce.decide;

import java.io.IOException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;

/**
 * Posts an 8-byte entry for each key to a partition, for one thread. An entry holds only the low
 * bits of its record's place. The other bits are in a marker, which applies to the entries after
 * it.
 *
 * <pre>
 * place  = how many words of state follow each entry (3 bits), the width of the index (5),
 *          whether the entry is a probe (1), the record's chunk, its index in that chunk
 * entry  = fingerprint (the top 40 bits of the hash), the low 24 bits of the place
 * marker = the other bits of the places that follow, 24 ones
 * state  = the record's sums, the two words of its rank, its count, its marks
 * </pre>
 *
 * An index is only as wide as this thread's chunks need, so with URLs a marker lasts for about
 * 2,000 chunks. No index is all ones, so an entry never looks like a marker. The partition's number
 * gives further bits of the hash. An entry is followed by only as many words of state as its chunk
 * needs, which is usually none. A probe is the entry of a list's key, if it only has to be matched
 * with the entries of the inputs.
 */
final class FingerprintWriter {
  static final int LOW_BITS = 24;
  static final long LOW = (1L << LOW_BITS) - 1;
  private static final int PLACE_BITS = 56;
  private static final long PROBE = 1L << (PLACE_BITS - 1);
  private static final int STATE_SHIFT = 61;

  /**
   * The most sums and ranks in an entry's state, since an entry with its state must fit the
   * smallest block. An entry never has both sums and a count: counts come from the memory method,
   * which does not serve sums.
   */
  static final int MOST_SUMS_AND_RANKS = 2;

  private static final int RANK_WORDS = 2;
  private static final int ALL_WORDS = 4;

  /**
   * Writing single words to a thousand different pages would miss the caches every time. So up to
   * this many bytes for each partition are first gathered in one small array.
   */
  private static final int MOST_GATHERED_BYTES = 256;

  private final ShuffleWriter writer;
  private final int gatheredBytes;
  private final byte[] gathered;
  private final int[] ends;

  /** For each partition, its last marker. */
  private final long[] markers;

  private final Tally tally = new Tally();
  private int indexBits;

  FingerprintWriter(Shuffle shuffle, int partitions) {
    this.writer = shuffle.writer();
    // The block size is chosen so that whole blocks fill a page.
    this.gatheredBytes =
        (shuffle.pageRoom() / (shuffle.pageRoom() / MOST_GATHERED_BYTES + 1)) & -Long.BYTES;
    this.gathered = Heap.bytes(partitions * gatheredBytes);
    this.ends = new int[partitions];
    this.markers = new long[partitions];
  }

  /** The place of a chunk's first record. */
  static long firstPlace(int chunk, int indexBits) {
    return (long) indexBits << PLACE_BITS | (long) chunk << indexBits;
  }

  static long marker(long place) {
    return place | LOW;
  }

  static long entry(long hash, long place) {
    return fingerprint(hash) | (place & LOW);
  }

  static boolean isMarker(long word) {
    return (word & LOW) == LOW;
  }

  /** The position of an entry that follows this marker. */
  static long position(long marker, long entry) {
    int indexBits = (int) (marker >>> PLACE_BITS) & ((1 << (STATE_SHIFT - PLACE_BITS)) - 1);
    long place = (marker & (PROBE - 1) & ~LOW) | (entry & LOW);
    return place >>> indexBits << Chunk.INDEX_BITS | (place & ((1L << indexBits) - 1));
  }

  /** Whether the entries after this marker are probes. */
  static boolean isProbe(long marker) {
    return (marker & PROBE) != 0;
  }

  /** Whether the entries after this marker are neither probes nor followed by a state. */
  static boolean isBare(long marker) {
    return stateWords(marker) == 0 && !isProbe(marker);
  }

  /** How many words of state follow each entry after this marker. */
  static int stateWords(long marker) {
    return (int) (marker >>> STATE_SHIFT);
  }

  /**
   * Reads the state that follows an entry into a tally, overwriting the fields that the state has.
   */
  static Tally takeState(long marker, int sumWords, Slice entries, Tally into) {
    int words = Math.max(0, stateWords(marker) - sumWords);
    for (int word = 0; word < stateWords(marker) - words; word++) {
      into.resizeSums(sumWords)[word] = entries.takeLong();
    }
    into.rank(words > 0 ? entries.takeLong() : 0, words > 1 ? entries.takeLong() : 0);
    if (words == ALL_WORDS) {
      into.count = entries.takeLong();
      into.marks = entries.takeLong();
    }
    return into;
  }

  static long fingerprint(long hashOrEntry) {
    return hashOrEntry & ~LOW;
  }

  /**
   * Posts an entry for each key of a chunk, with its state in a job that has tallies. The low bits
   * of the key's hash pick the partition.
   */
  void postAll(Chunk chunk, ChunkHashes hashes, boolean tallies) throws IOException {
    // The width of the index never shrinks, since each change costs a marker in every partition.
    indexBits = Math.max(indexBits, Integer.SIZE - Integer.numberOfLeadingZeros(chunk.count()));
    long first =
        firstPlace(chunk.number(), indexBits) | (tallies || chunk.source().isMain() ? 0 : PROBE);
    int mask = ends.length - 1;
    int words = tallies ? stateWords(chunk) : 0;
    for (int i = 0; words > 0 && i < hashes.count(); i++) {
      long hash = hashes.hash(i);
      post(
          (int) hash & mask,
          marker(first) | (long) words << STATE_SHIFT,
          entry(hash, first + hashes.record(i)),
          tally.of(chunk, hashes.record(i), 0));
    }
    for (int i = 0; words == 0 && i < hashes.count(); i++) {
      long hash = hashes.hash(i);
      post((int) hash & mask, marker(first), entry(hash, first + hashes.record(i)));
    }
  }

  /** Posts an entry that belongs to this marker, with as much of a tally as the marker says. */
  void post(int partition, long marker, long entry, Tally state) throws IOException {
    int words = stateWords(marker);
    // An entry and its state must stay in one block.
    if (ends[partition] + (2 + words) * Long.BYTES > gatheredBytes) {
      flush(partition);
    }
    post(partition, marker, entry);
    for (int word = 0; word < state.sumWords; word++) {
      add(partition, state.sums[word]);
    }
    for (int word = 0; word < words - state.sumWords; word++) {
      add(
          partition,
          word == 0
              ? state.rankHigh
              : word == 1 ? state.rankLow : word == RANK_WORDS ? state.count : state.marks);
    }
  }

  private void post(int partition, long marker, long entry) throws IOException {
    if (markers[partition] != marker) {
      markers[partition] = marker;
      add(partition, marker);
    }
    add(partition, entry);
  }

  void finish() throws IOException {
    for (int partition = 0; partition < ends.length; partition++) {
      if (ends[partition] > 0) {
        flush(partition);
      }
    }
    writer.finish();
  }

  private static int stateWords(Chunk chunk) {
    return chunk.hasCounts() ? ALL_WORDS : chunk.sums().width() + chunk.ranks().words();
  }

  private void add(int partition, long word) throws IOException {
    int end = ends[partition];
    ends[partition] = end + Long.BYTES;
    Words.setLong(gathered, partition * gatheredBytes + end, word);
    if (end + Long.BYTES == gatheredBytes) {
      flush(partition);
    }
  }

  private void flush(int partition) throws IOException {
    writer.post(partition, gathered, partition * gatheredBytes, ends[partition]);
    ends[partition] = 0;
  }
}
