package org.urlonce.read.chunk;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.Reason;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.Records;
import org.urlonce.key.Found;
import org.urlonce.key.KeyPlan;
import org.urlonce.key.KeySteps;
import org.urlonce.key.KindHistogram;
import org.urlonce.key.Reasons;
import org.urlonce.read.check.KeyCheck;

/**
 * The keys of one thread's records: found all at once in a first read, and one by one in a later
 * read.
 */
final class ChunkKeys {
  /**
   * In {@link #starts}, for a record with no key. Any other negative start is the complement of an
   * offset in {@link #built}.
   */
  private static final int NO_KEY = Integer.MIN_VALUE;

  private final Records records;
  private final Layout layout;
  private final KeyPlan plan;
  private final boolean isInput;
  private KeySteps steps;

  /** Finds and filters the keys in a first read. It is null if there is nothing to do. */
  private @Nullable KeyFinder finder;

  /**
   * Finds the keys of records that have passed the filter. It is null if each record's text is its
   * key.
   */
  private final @Nullable KeyFinder refinder;

  private final Ranks ranks;
  private final Sums sums;
  private Reasons reasons = new Reasons();
  private final Bytes built = new Bytes();
  private final Slice found = new Slice();
  private final Slice part = new Slice();
  private final @Nullable KeyFinder asWritten;
  private int[] starts = {};
  private int[] ends = {};
  private boolean allFound;

  /** Records that are known to be their own keys, as most URLs are under any rules. */
  private BitSet ownKeys = new BitSet();

  ChunkKeys(Records records, Layout layout, KeyPlan plan, boolean isInput) {
    this.records = records;
    this.layout = layout;
    this.plan = plan;
    this.isInput = isInput;
    renewFinder();
    this.refinder = layout.newKeyFinder(isInput ? plan.forPassed() : plan.forList());
    this.asWritten = layout.newKeyFinder(KeyPlan.AS_WRITTEN.forPassed());
    this.sums = new Sums(isInput ? plan.sums() : 0);
    this.ranks = new Ranks(isInput && finder != null ? plan.keep() : Keep.FIRST, layout);
  }

  /** Lets go of the copies that the finder has made of a huge key. */
  void renewFinder() {
    steps = isInput ? plan.forInput() : plan.forList();
    finder = layout.newKeyFinder(steps);
  }

  boolean areRecords() {
    return refinder == null;
  }

  Ranks ranks() {
    return ranks;
  }

  Sums sums() {
    return sums;
  }

  /** Why {@link #findAll} has taken records out. */
  Reasons reasons() {
    return reasons;
  }

  /**
   * Why the filter takes out one of the records in {@code all}. The slice is left pointing at the
   * record's key, or empty.
   */
  Reason explain(Records all, int record, Slice key) throws BadRecordException {
    Found result = requireNonNull(finder).find(all, record, key);
    if (result != Found.KEY && result != Found.FILTERED) {
      key.clear();
    }
    return requireNonNull(steps.reasonToDrop(result));
  }

  /** The bytes of the keys that are no part of their records. */
  int builtBytes() {
    return built.length();
  }

  /** Forgets the keys, because the chunk has new records. */
  void forget() {
    allFound = false;
    built.clear();
    ownKeys.clear();
  }

  /**
   * Adds a bitmap of the records that are their own keys, which spares a later read most of the
   * work on keys.
   */
  Bytes writeHints(Bytes out) {
    if (allFound && refinder != null) {
      long[] words = new long[records.count() / Long.SIZE + 1];
      for (int record = 0; record < records.count(); record++) {
        words[record / Long.SIZE] |=
            (starts[record] == records.start(record) && ends[record] == records.end(record)
                    ? 1L
                    : 0)
                << record;
      }
      ownKeys = BitSet.valueOf(words);
    }
    return out.add(ownKeys.toByteArray());
  }

  void readHints(Slice hints) {
    ownKeys = BitSet.valueOf(ByteBuffer.wrap(hints.array, hints.from, hints.length()));
  }

  /** See {@link Chunk#key}. */
  boolean key(int record, Slice into) {
    if (refinder == null || (!allFound && ownKeys.get(record))) {
      records.text(record, into);
      return true;
    } else if (!allFound) {
      return findAgain(refinder, record, into);
    }
    int start = starts[record];
    into.set(
        start < 0 ? built.array() : records.bytes().array(),
        start < 0 ? ~start : start,
        ends[record]);
    return start != NO_KEY;
  }

  /** See {@link Chunk#keep}. */
  @SuppressWarnings("ReferenceEquality")
  Slice keep(Slice key) {
    return allFound || key.array == records.bytes().array() ? key : key.set(built.clear().add(key));
  }

  /** See {@link Chunk#writtenKey}. */
  Slice written(int record, Slice into) {

    return asWritten != null && findAgain(asWritten, record, into)
        ? into
        : records.text(record, into);
  }

  /**
   * Finds all keys, and takes out the records that do not pass the filter, noting them in {@code
   * filtered}. The histogram, if there is one, also counts the keys of the removed records.
   */
  KeyCheck.Finding findAll(BitSet filtered, @Nullable KindHistogram histogram)
      throws BadRecordException {
    reasons = new Reasons();
    sums.start(records.count());
    if (finder == null) {
      for (int record = 0; histogram != null && record < records.count(); record++) {
        histogram.add(records.text(record, found));
      }
      return records.count() > 0 ? KeyCheck.Finding.KEY : KeyCheck.Finding.NOTHING;
    }
    if (starts.length < records.count()) {
      starts = Heap.ints(records.count() + records.count() / 8);
      ends = Heap.ints(starts.length);
    }
    ranks.start(records.count());
    // Drop what was noted while filtered records were explained.
    finder.takeSamples();
    Found best = Found.NOTHING;
    String detail = "";
    for (int record = 0, passed = 0; record < records.count(); record++) {
      Found result = finder.find(records, record, found);
      if (histogram != null && (result == Found.KEY || result == Found.FILTERED)) {
        histogram.add(KeyFinder.firstPart(found, plan.isCompound(), part));
      }
      Reason reason = steps.reasonToDrop(result);
      if (result != Found.NOTHING) {
        finder.noteFields();
      }
      if (reason != null) {
        filtered.set(record);
        reasons.add(reason, 1);
      } else {
        if (result == Found.KEY) {
          remember(passed);
          ranks.set(passed, records, record, finder, steps);
        } else {
          starts[passed] = NO_KEY;
        }
        finder.readSums(sums.words(), sums.width() * passed++);
      }
      if (result.compareTo(best) > 0) {
        best = result;
        detail = result == Found.RECORD ? finder.describe(records.text(record, found)) : "";
      }
    }
    if (!filtered.isEmpty()) {
      records.remove(filtered);
    }
    found.clear();
    part.clear();
    allFound = true;
    Found ofValues = steps.lacksHosts() ? Found.NO_HOST : Found.KEY;
    return new KeyCheck.Finding(
        best.compareTo(Found.FIELDS) > 0 ? ofValues : best,
        detail,
        ranks.sample(),
        finder.takeSamples());
  }

  @SuppressWarnings("ReferenceEquality")
  private void remember(int record) {
    if (found.array == records.bytes().array()) {
      starts[record] = found.from;
      ends[record] = found.to;
    } else {
      starts[record] = ~built.length();
      ends[record] = built.add(found).length();
    }
  }

  private boolean findAgain(KeyFinder again, int record, Slice into) {
    try {
      return again.find(records, record, into) == Found.KEY;
    } catch (BadRecordException e) {
      throw new IllegalStateException("the first read found no fault in these same bytes", e);
    }
  }
}
