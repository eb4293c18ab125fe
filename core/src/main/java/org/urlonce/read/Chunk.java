package org.urlonce.read;

import static java.util.Objects.requireNonNull;

import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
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
import org.urlonce.work.Workers;

/**
 * Whole records from one source, with their keys and verdicts. Each thread has one, which it fills
 * again and again.
 *
 * <p>A record's position is its chunk's number and then its index in the chunk. So positions rise
 * in input order, and are known without counting the records before.
 */
public final class Chunk {
  public static final int INDEX_BITS = 20;

  /**
   * In {@link #keyStarts}, for a record with no key. Other negative starts are in {@link #built}.
   */
  private static final int NO_KEY = Integer.MIN_VALUE;

  private final Limits limits;
  private final Semaphore oversize;
  private final Records records = new Records();
  private final Bytes built = new Bytes();
  private final Slice found = new Slice();

  private @Nullable Source source;
  private @Nullable Layout layout;
  private @Nullable Splitter splitter;
  private @Nullable KeyFinder finder;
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
   * @param oversize lets one chunk at a time grow for a huge record, so memory is kept for one only
   */
  Chunk(Limits limits, Semaphore oversize) {
    this.limits = limits;
    this.oversize = oversize;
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

  /** The most that its keys take up together. */
  public long keyBytes() {
    return (long) records.bytes().length() + built.length();
  }

  /** A word for each record, for a method to fill and the output to read. */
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
  void start(Source source, long offset) {
    this.source = source;
    this.offset = offset;
    bytes().clear();
  }

  void place(int number, int ticket) {
    this.number = number;
    this.ticket = ticket;
  }

  /** Makes room for so many bytes in all. */
  void reserve(int length) throws InterruptedIOException {
    if (length > limits.chunkBytes() + 1 && !isOversize) {
      try {
        oversize.acquire();
      } catch (InterruptedException e) {
        throw Workers.cancelled();
      }
      isOversize = true;
    }
    if (bytes().array().length < length + Records.PADDING) {
      bytes().resize(length + Records.PADDING);
    }
  }

  void split() throws BadRecordException {
    if (splitter == null || !source().layout().equals(layout)) {
      layout = source().layout();
      splitter = layout.newSplitter();
      finder = layout.newKeyFinder();
    }
    keysFound = false;
    built.clear();
    splitter.split(records);
  }

  /** Finds all keys at once, and returns how many there are. */
  int findKeys() throws BadRecordException {
    if (finder == null) {
      for (int record = 0; record < count() && bytes().length() > limits.keyBytes(); record++) {
        checkKey(record, records.end(record) - records.start(record));
      }
      return count();
    }
    if (keyStarts.length < count()) {
      keyStarts = Heap.ints(count() + count() / 8);
      keyEnds = Heap.ints(keyStarts.length);
    }
    int keys = 0;
    for (int record = 0; record < count(); record++) {
      keyStarts[record] = NO_KEY;
      if (finder.find(records, record, found)) {
        remember(record);
        keys++;
      }
    }
    if (isOversize) {
      // The finder's buffers have grown to hold copies of the huge key.
      found.clear();
      finder = source().layout().newKeyFinder();
    }
    keysFound = true;
    return keys;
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
      oversize.release();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void remember(int record) throws BadRecordException {
    checkKey(record, found.length());
    if (found.array == bytes().array()) {
      keyStarts[record] = found.from;
      keyEnds[record] = found.to;
    } else {
      keyStarts[record] = ~built.length();
      keyEnds[record] = built.add(found).length();
    }
  }

  private void checkKey(int record, int length) throws BadRecordException {
    if (length > limits.keyBytes()) {
      throw new BadRecordException(
          records.start(record),
          "the key is longer than the limit of "
              + new Size(limits.keyBytes())
              + "; a larger --memory raises it");
    }
  }

  private boolean findAgain(KeyFinder finder, int record, Slice into) {
    try {
      return finder.find(records, record, into);
    } catch (BadRecordException e) {
      throw new IllegalStateException("the first read found no fault in these same bytes", e);
    }
  }
}
