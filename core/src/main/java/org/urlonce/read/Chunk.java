package org.urlonce.read;

import static java.util.Objects.requireNonNull;

import java.io.InterruptedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.urlonce.Size;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;
import org.urlonce.work.Turnstile;

/**
 * Whole records from one source, with their keys and verdicts. Each thread has one, which it fills
 * again and again.
 *
 * <p>A record's position is its chunk's number and then its index in the chunk. So positions rise
 * in input order, and are known without counting the records before.
 */
public final class Chunk {
  public static final int INDEX_BITS = 20;
  public static final int POSITION_BITS = INDEX_BITS + Integer.SIZE - 1;

  /**
   * In {@link #keyStarts}, for a record with no key. Other negative starts are in {@link #built}.
   */
  private static final int NO_KEY = Integer.MIN_VALUE;

  private final Limits limits;
  private final Turnstile finished;
  private final Records records = new Records();
  private final Bytes built = new Bytes();
  private final Slice found = new Slice();

  private @Nullable Source source;
  private @Nullable Layout layout;
  private @Nullable Layout splitterLayout;
  private @Nullable Splitter splitter;
  private @Nullable KeyFinder finder;
  private boolean isPlain;
  private long offset;
  private int number;
  private int ticket;
  private boolean isOversize;
  private boolean keysFound;
  private int[] keyStarts = {};
  private int[] keyEnds = {};
  private long[] verdicts = {};

  /**
   * Makes an empty chunk.
   *
   * @param finished which the chunks of a pass go through when they are done with
   */
  Chunk(Limits limits, Turnstile finished) {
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

  /** Its place in the input, the same in every pass. */
  public int number() {
    return number;
  }

  /** Its place in this pass, from 0. */
  public int ticket() {
    return ticket;
  }

  public long position(int record) {
    return (long) number << INDEX_BITS | record;
  }

  /** Whether each record's text is its key. */
  public boolean keysAreRecords() {
    return finder == null;
  }

  /** Points the slice at a record's key, until the next call, or returns false if it has none. */
  public boolean key(int record, Slice into) {
    if (finder == null) {
      records.text(record, into);
      return true;
    } else if (!keysFound) {
      return findAgain(finder, record, into);
    }
    int start = keyStarts[record];
    into.set(
        start < 0 ? built.array() : records.bytes().array(),
        start < 0 ? ~start : start,
        keyEnds[record]);
    return start != NO_KEY;
  }

  /**
   * Makes a key that {@link #key} gave outlast the next call of that, until the next call of this.
   */
  @SuppressWarnings("ReferenceEquality")
  public Slice keep(Slice key) {
    return keysFound || key.array == bytes().array() ? key : key.set(built.clear().add(key));
  }

  /** The most that any of its records or keys takes up. */
  private long keyBytes() {
    return (long) records.bytes().length() + built.length();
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

  /** Empties the chunk, for bytes from this place. */
  void start(Source source, Layout layout, long offset) {
    this.layout = layout;
    this.isPlain = layout.isPlain();
    this.source = source;
    this.offset = offset;
    bytes().clear();
  }

  void place(int number, int ticket) {
    this.number = number;
    this.ticket = ticket;
  }

  /**
   * Makes room for so many bytes in all. Memory is kept for one huge record only, so a chunk grows
   * for one only when all chunks before it are done.
   */
  void reserve(int length) throws InterruptedIOException {
    int usual = limits.chunkBytes() + limits.chunkBytes() / 2;
    if (length > usual && !isOversize) {
      finished.await(ticket);
      isOversize = true;
    }
    if (bytes().array().length < length + Records.PADDING) {
      // Ranges differ a little in length, and should not each need a new array.
      bytes().resize(Math.max(length, Math.min(usual, length + length / 8)) + Records.PADDING);
    }
  }

  Splitter splitter() {
    if (splitter == null || !Objects.equals(layout, splitterLayout)) {
      splitterLayout = layout();
      splitter = layout().newSplitter();
      finder = layout().newKeyFinder();
    }
    return splitter;
  }

  void split() throws BadRecordException {
    keysFound = false;
    built.clear();
    splitter().split(records);
  }

  /**
   * Checks the lengths of records and keys. This is for the first read, once the keys are found.
   */
  void checkLimits() throws BadRecordException {
    for (int record = 0; keyBytes() > limits.keyBytes() && record < count(); record++) {
      if (records.end(record) - records.start(record) > limits.recordBytes()) {
        throw limits.tooLong(records.start(record), layout().tooLong());
      } else if (key(record, found) && found.length() > limits.keyBytes()) {
        throw new BadRecordException(
            records.start(record),
            "the key is longer than the limit of "
                + new Size(limits.keyBytes())
                + "; a larger --memory raises it");
      }
    }
  }

  /** Finds all keys at once. */
  KeyCheck.Finding findKeys() throws BadRecordException {
    if (finder == null) {
      return count() > 0 ? KeyCheck.Finding.KEY : KeyCheck.Finding.NOTHING;
    }
    if (keyStarts.length < count()) {
      keyStarts = Heap.ints(count() + count() / 8);
      keyEnds = Heap.ints(keyStarts.length);
    }
    KeyCheck.Finding best = KeyCheck.Finding.NOTHING;
    for (int record = 0; record < count(); record++) {
      keyStarts[record] = NO_KEY;
      KeyFinder.Found result = finder.find(records, record, found);
      if (result == KeyFinder.Found.KEY) {
        remember(record);
        best = KeyCheck.Finding.KEY;
      } else if (result.compareTo(best.found()) > 0) {
        best =
            new KeyCheck.Finding(
                result,
                result == KeyFinder.Found.RECORD
                    ? finder.describe(records.text(record, found))
                    : "");
      }
    }
    if (isOversize) {
      // The finder's buffers have grown to hold copies of the huge key.
      found.clear();
      finder = layout().newKeyFinder();
    }
    keysFound = true;
    return best;
  }

  /** Lets go of all that a huge record made grow. */
  void release() {
    if (isOversize) {
      bytes().clearAndShrink(0);
      built.clearAndShrink(0);
      found.clear();
      splitter = null;
      finder = null;
      isOversize = false;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void remember(int record) {
    if (found.array == bytes().array()) {
      keyStarts[record] = found.from;
      keyEnds[record] = found.to;
    } else {
      keyStarts[record] = ~built.length();
      keyEnds[record] = built.add(found).length();
    }
  }

  private boolean findAgain(KeyFinder finder, int record, Slice into) {
    try {
      return finder.find(records, record, into) == KeyFinder.Found.KEY;
    } catch (BadRecordException e) {
      throw new IllegalStateException("the first read found no fault in these same bytes", e);
    }
  }
}
