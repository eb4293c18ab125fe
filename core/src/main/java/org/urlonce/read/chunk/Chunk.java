package org.urlonce.read.chunk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.urlonce.Reason;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.CountedLayout;
import org.urlonce.format.Layout;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;
import org.urlonce.key.KeyPlan;
import org.urlonce.key.KindHistogram;
import org.urlonce.key.Reasons;
import org.urlonce.read.Limits;
import org.urlonce.read.check.KeyCheck;
import org.urlonce.read.source.Source;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Whole records from one source, with their keys and verdicts. Each thread has one, which it fills
 * again and again.
 *
 * <p>A record's position is its chunk's number and then its index in the chunk. So positions rise
 * in input order, and are known without counting the records before.
 */
public final class Chunk {
  /** A chunk has up to 1 MiB, and a list may give two records for each byte. */
  public static final int INDEX_BITS = 21;

  public static final int POSITION_BITS = INDEX_BITS + Integer.SIZE - 1;

  private final Limits limits;
  private final Turnstile finished;
  private final Records records = new Records();
  private final KeyPlan plan;
  private final boolean isLenient;
  private final BitSet filtered = new BitSet();

  private BitSet takenOut = filtered;
  private @Nullable Records unfiltered;
  private @Nullable Source source;
  private @Nullable Layout layout;
  private @Nullable Layout splitterLayout;
  private @Nullable Splitter splitter;
  private @Nullable ChunkKeys keys;
  private boolean keysAreOfInput;
  private final Slice state = new Slice();
  private boolean isPlain;
  private boolean hasCounts;
  private long marks;
  private long offset;
  private int number;
  private int ticket;
  private final Semaphore hugeRecords;

  /** Whether the chunk has a huge record, and the one permit for that. */
  private boolean isOversize;

  private long[] verdicts = {};

  /**
   * Makes an empty chunk.
   *
   * @param isLenient whether a key that is too long counts as no key, and not as an error
   * @param finished the turnstile that each chunk of a pass goes through once it is processed
   */
  Chunk(Limits limits, KeyPlan plan, boolean isLenient, Turnstile finished, Semaphore hugeRecords) {
    this.isLenient = isLenient;
    this.hugeRecords = hugeRecords;
    this.plan = plan;
    this.limits = limits;
    this.finished = finished;
  }

  public static int numberOf(long position) {
    return (int) (position >>> INDEX_BITS);
  }

  public static int indexOf(long position) {
    return (int) position & ((1 << INDEX_BITS) - 1);
  }

  public Source source() {
    return requireNonNull(source);
  }

  /** See {@link Layout#isPlain}. */
  public boolean isPlain() {
    return isPlain;
  }

  Layout layout() {
    return requireNonNull(layout);
  }

  public Records records() {
    return records;
  }

  public int count() {
    return records.count();
  }

  /** The chunk's number in the input, which is the same in every pass. */
  public int number() {
    return number;
  }

  /** The chunk's number among those that this pass reads, from 0. */
  public int ticket() {
    return ticket;
  }

  public long position(int record) {
    return (long) number << INDEX_BITS | record;
  }

  /** Whether each record's text is its key. */
  public boolean keysAreRecords() {
    return keys().areRecords();
  }

  /** Points the slice at a record's key, until the next call, or returns false if it has none. */
  public boolean key(int record, Slice into) {
    return keys().key(record, into) && !(isLenient && into.length() > limits.keyBytes());
  }

  /**
   * Points the slice at what a record's key was made of, until the next call. The record must have
   * a key.
   */
  public Slice writtenKey(int record, Slice into) {
    return keys().written(record, into);
  }

  /** Whether an earlier method has made this chunk, so that a record may stand for many. */
  public boolean hasCounts() {
    return hasCounts;
  }

  /** How many occurrences in the inputs a record stands for. */
  public long occurrences(int record) {
    return hasCounts
        ? CountedLayout.stateOf(records, record, state).takeVarLong()
        : marks == Source.MAIN ? 1 : 0;
  }

  /** What a record says about its key, such as that it is in a list. */
  public long marks(int record) {
    if (hasCounts) {
      CountedLayout.stateOf(records, record, state).takeVarLong();
    }
    return hasCounts ? state.takeVarLong() : marks;
  }

  /** Finds the ranks in a later read. */
  public void findRanks() throws UrlOnceException {
    try {
      findKeys(null);
    } catch (BadRecordException e) {
      throw source().changed();
    }
  }

  public Sums sums() {
    return keys().sums();
  }

  Reasons reasons() {
    return keys().reasons();
  }

  /** Receives the records that the filter has taken out. The key is empty if there is none. */
  public interface FilteredVisitor {
    void visit(Slice record, Reason reason, Slice key) throws IOException;
  }

  /**
   * Visits the records that the filter has taken out, in order. Each is a slice of the chunk's
   * bytes.
   */
  public void forEachFiltered(FilteredVisitor visitor) throws IOException {
    if (takenOut.isEmpty()) {
      return;
    }
    Records all = unfiltered != null ? unfiltered : new Records(bytes());
    unfiltered = all;
    Slice text = new Slice();
    Slice key = new Slice();
    try {
      splitter().split(all);
      for (int record = takenOut.nextSetBit(0);
          record >= 0;
          record = takenOut.nextSetBit(record + 1)) {
        visitor.visit(all.text(record, text), keys().explain(all, record, key), key);
      }
    } catch (BadRecordException e) {
      throw source().changed();
    }
  }

  /** Says which records the filter took out in the first read. */
  void noteFiltered(BitSet earlier) {
    takenOut = earlier;
  }

  /** The records' ranks. They are known in a first read, or after {@link #findRanks}. */
  public Ranks ranks() {
    return keys().ranks();
  }

  /**
   * Keeps a key from {@link #key} valid across further calls of that method. It stays valid until
   * the next call of {@code keep}.
   */
  public Slice keep(Slice key) {
    return keys().keep(key);
  }

  /** The verdict on each record, for a method to fill and the output to read. */
  public long[] verdicts() {
    if (verdicts.length < count()) {
      verdicts = Heap.longs(count() + count() / 8);
    }
    return verdicts;
  }

  Bytes bytes() {
    return records.bytes();
  }

  /** Where in its source's text it starts. */
  long offset() {
    return offset;
  }

  /** Empties the chunk, for bytes from this offset in a source. */
  void start(Source source, Layout layout, long offset) {
    this.layout = layout;
    this.isPlain = layout.isPlain();
    this.hasCounts = layout instanceof CountedLayout;
    this.marks = source.marks();
    this.source = source;
    this.offset = offset;
    this.takenOut = filtered;
    bytes().clear();
  }

  void place(int number, int ticket) {
    this.number = number;
    this.ticket = ticket;
  }

  /**
   * Makes room for {@code length} bytes in all. Memory is reserved for only one huge record at a
   * time. So a chunk grows for a huge record only when all chunks before it are done, and no other
   * reader holds such a record.
   */
  void reserve(int length) throws InterruptedIOException {
    int usual = limits.chunkBytes() + limits.chunkBytes() / 2;
    if (length > usual && !isOversize) {
      finished.await(ticket);
      Workers.acquire(hugeRecords, 1);
      isOversize = true;
    }
    if (bytes().array().length < length + Records.PADDING) {
      // Ranges differ a little in length, and should not each need a new array.
      bytes().resize(Math.max(length, Math.min(usual, length + length / 8)) + Records.PADDING);
    }
  }

  Splitter splitter() {
    if (splitter == null
        || !Objects.equals(layout, splitterLayout)
        || keysAreOfInput != source().isMain()) {
      keysAreOfInput = source().isMain();
      splitterLayout = layout();
      splitter = layout().newSplitter();
      keys = new ChunkKeys(records, layout(), plan, keysAreOfInput);
    }
    return splitter;
  }

  void split() throws BadRecordException {
    splitter().split(records);
    keys().forget();
    filtered.clear();
  }

  /** Adds where the records and their keys lie. */
  public Bytes writeBounds(Bytes out) {
    return keys().writeHints(records.writeBounds(out));
  }

  /** Takes the records from what {@link #writeBounds} wrote in an earlier pass. */
  public void splitAt(Slice bounds) {
    splitter();
    records.readBounds(bounds);
    keys().forget();
    keys().readHints(bounds);
  }

  /** The records that {@link #findKeys} has taken out, by the indexes that they had before that. */
  BitSet filtered() {
    return filtered;
  }

  /**
   * Checks the lengths of records and keys. This is for the first read, once the keys are found.
   */
  void checkLimits() throws BadRecordException {
    Slice found = new Slice();
    long longest = (long) bytes().length() + keys().builtBytes();
    for (int record = 0; longest > limits.keyBytes() && record < count(); record++) {
      if (records.end(record) - records.start(record) > limits.recordBytes()) {
        throw limits.tooLong(records.start(record), layout().tooLong());
      } else if (key(record, found) && found.length() > limits.keyBytes()) {
        throw new BadRecordException(
            records.start(record),
            "the key is longer than the limit of "
                + new Size(limits.keyBytes())
                + "; a larger --memory raises it, and --lenient keeps such records with no key");
      }
    }
  }

  /** Finds all keys at once, and takes out the records that the filter does not pass. */
  KeyCheck.Finding findKeys(@Nullable KindHistogram histogram) throws BadRecordException {
    KeyCheck.Finding finding = keys().findAll(filtered, histogram);
    if (isOversize) {
      keys().renewFinder();
    }
    return finding;
  }

  /** Lets go of all that a huge record made grow. */
  void release() {
    if (isOversize) {
      bytes().clearAndShrink(0);
      state.clear();
      splitter = null;
      keys = null;
      hugeRecords.release();
      isOversize = false;
    }
  }

  private ChunkKeys keys() {
    return requireNonNull(keys);
  }
}
