package org.urlonce.decide;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Aggregate;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.group.TallyTable;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.work.Turnstile;

/**
 * The keys that share a fingerprint with another key, in a small exact table. The case that urlonce
 * was designed for has about one such pair. If these keys outgrow their memory, the sieve gives up.
 *
 * <p>Links join all records of a fingerprint in a tree. So if several keys share the fingerprint,
 * each key is at one end of some mismatch: a link between records whose keys differ.
 */
final class Collisions {
  private final TallyTable table;
  private final KeyHash hash;
  private final VerdictRule rule;
  private final long capacity;
  private final Turnstile order = new Turnstile();
  private final Set<Long> hashes = new HashSet<>();
  private volatile boolean full;

  /** An empty table. The hash must be the one from which the sieve makes its fingerprints. */
  Collisions(Workspace work, long capacity, KeyHash hash) {
    this.table =
        new TallyTable(
            Long.MAX_VALUE, capacity, work.hashes().get(), Aggregate.Shape.of(work.job()));
    this.hash = hash;
    this.rule = new VerdictRule(work.job().selection());
    this.capacity = capacity;
  }

  boolean hasRoom() {
    return !full;
  }

  /**
   * In a job that keeps first occurrences, decides a chunk's mismatches, in input order. If an
   * earlier record has the same key as a mismatched one, either that key has come along a link, or
   * the links between the two cross another mismatch, which has already put the key in the table
   * with its marks.
   */
  void decide(Chunk chunk, List<Comparer.Mismatch> mismatches, long[] received) throws IOException {
    if (!mismatches.isEmpty()) {
      Map<Integer, List<Comparer.Mismatch>> byRecord =
          mismatches.stream()
              .collect(
                  Collectors.groupingBy(
                      Comparer.Mismatch::record, TreeMap::new, Collectors.toList()));
      order.await(chunk.ticket());
      Slice key = new Slice();
      byRecord.forEach(
          (record, ofRecord) -> {
            ofRecord.forEach(mismatch -> add(mismatch.earlier(), mismatch.marks()));
            if (chunk.source().isMain() && chunk.key(record, key)) {
              chunk.verdicts()[record] =
                  rule.verdict(1, received[record] | add(key, Marks.SETTLED));
            }
          });
    }
    order.pass(chunk.ticket());
  }

  /**
   * In a job that needs tallies, notes the keys at both ends of a chunk's mismatches, to be counted
   * later.
   */
  void note(Chunk chunk, List<Comparer.Mismatch> mismatches) {
    Slice key = new Slice();
    for (Comparer.Mismatch mismatch : mismatches) {
      chunk.key(mismatch.record(), key);
      synchronized (this) {
        add(key, 0);
        add(mismatch.earlier(), 0);
        hashes.add(hash.of(key));
      }
    }
  }

  /** A hash for each fingerprint that has several keys. */
  Set<Long> hashes() {
    return hashes;
  }

  /** Adds a chunk's occurrences of the noted keys to their tallies. */
  synchronized void count(Chunk chunk) throws IOException {
    chunk.findRanks();
    Slice key = new Slice();
    Tally one = new Tally();

    for (int record = 0; record < chunk.count(); record++) {
      if (chunk.key(record, key) && table.get(key) != null) {
        table.add(key, one.of(chunk, record, 0));
      }
    }
  }

  /** Once all occurrences are counted, replaces a chunk's verdicts on the noted keys. */
  synchronized void judge(Chunk chunk) {
    Slice key = new Slice();
    for (int record = 0; record < chunk.count(); record++) {
      Tally tally = chunk.key(record, key) ? table.get(key) : null;
      if (tally != null) {
        chunk.verdicts()[record] =
            tally.position == chunk.position(record) ? rule.verdict(tally) : Verdict.DUPLICATE;
        System.arraycopy(
            tally.sums,
            0,
            chunk.sums().words(),
            record * chunk.sums().width(),
            chunk.sums().width());
      }
    }
  }

  /** Passes each of its keys to a sink, and empties the table. */
  void drain(KeySink sink) throws IOException {
    table.drain(sink);
  }

  /** Adds marks to a key, and returns those that it had before. */
  private long add(Slice key, long marks) {
    Tally known = table.get(key);
    long before = known == null ? 0 : known.marks;
    table.add(key, new Tally().set(0, 0, marks));
    if (table.bytes() > capacity) {
      full = true;
    }
    return before;
  }
}
