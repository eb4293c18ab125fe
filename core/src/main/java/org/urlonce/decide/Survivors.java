package org.urlonce.decide;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.urlonce.Keep;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Lines;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Tally;
import org.urlonce.read.Limits;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.CountedWriter;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;

/**
 * The records that survive so far, for a job whose verdicts depend on the end of the input. It is a
 * log in input order, with a page for each chunk. A record that has since lost to a later one stays
 * in the log until that is compacted. For one thread at a time.
 *
 * <pre>
 * item = the key's entry in the table, or 0 for no key (8 bytes), the record's index in its chunk (4),
 *        the length of its line end (1), the length of its text (4), the text
 * </pre>
 *
 * An item has no text if the key is all that is needed to write it.
 */
final class Survivors {
  static final int HEAD_BYTES = Long.BYTES + 2 * Integer.BYTES + 1;

  /** What a page's objects take. */
  private static final int PAGE_BYTES = 100;

  /** The bytes of a tally with a rank. */
  private static final int TALLY_BYTES = 5 * Long.BYTES;

  private final KeyTable table;
  private final Aggregate tallies;
  private final Limits limits;
  private final boolean needsOnlyKeys;
  private final boolean replaces;
  private final Set<Source> inputs = new LinkedHashSet<>();
  private final List<Page> pages = new ArrayList<>();
  private long bytes;
  private long bytesWhenCompact;
  private long recordsSeen;
  private long itemsAdded;

  /** The items of a chunk, whose first record has this position. */
  private record Page(Source source, long firstPosition, Bytes items) {}

  /** Survivors of the keys in a table, whose values are their tallies. */
  Survivors(Workspace work, KeyTable table, Aggregate tallies) {
    this.table = table;
    this.tallies = tallies;
    this.limits = work.reader().limits();
    this.needsOnlyKeys = needsOnlyKeys(work.job());
    this.replaces = replaces(work.job());
  }

  /** The memory for a key's tally and survivor, if keys and records have these mean lengths. */
  static double bytesEach(JobSettings job, double keyBytes, double recordBytes) {
    boolean isKey = recordBytes <= keyBytes + Lines.LONGEST_END;
    return TALLY_BYTES
        + (replaces(job) ? 2 : 1) * (HEAD_BYTES + (isKey || needsOnlyKeys(job) ? 0 : recordBytes));
  }

  /** The next method would have to find a rank again, and that takes the record. */
  private static boolean needsOnlyKeys(JobSettings job) {
    return job.writing().printKey()
        && !job.writing().addKey()
        && !job.selection().keep().looksAtRecords();
  }

  private static boolean replaces(JobSettings job) {
    return !job.selection().keep().equals(Keep.FIRST);
  }

  long bytes() {
    return bytes;
  }

  /** The share of the records so far that have become survivors. */
  double share() {
    return (double) itemsAdded / Math.max(1, recordsSeen);
  }

  /**
   * Adds a chunk's records that have no key, and those that have become survivors.
   *
   * @param winners for each of the chunk's keys, its entry in the table if its record has become
   *     the survivor, and else 0
   */
  void add(Chunk chunk, ChunkHashes keys, long[] winners) {
    if (!chunk.source().isMain()) {
      return;
    }
    inputs.add(chunk.source());
    recordsSeen += chunk.count();
    boolean keysSuffice = needsOnlyKeys || (chunk.isPlain() && chunk.keysAreRecords());
    Bytes items = new Bytes();
    for (int record = 0, index = 0; record < chunk.count(); record++) {
      if (index == keys.count() || keys.record(index) != record) {
        addItem(chunk, record, 0, true, items);
      } else if (winners[index++] != 0) {
        addItem(chunk, record, winners[index - 1], !keysSuffice, items);
      }
    }
    addPage(new Page(chunk.source(), chunk.position(0), items));
    if (replaces && bytes > 2 * bytesWhenCompact + limits.chunkBytes()) {
      compact();
    }
  }

  /** Stores all survivors in input order, as a short input that stands for all that was read. */
  void writeTo(ChunkIndex.Store store) throws IOException {
    Item item = new Item();
    int next = 0;
    for (Source input : inputs) {
      CountedWriter records = CountedWriter.ofRecords(store, input, limits);
      // Records with no key are not printed, so it does not matter that they pass the keys.
      CountedWriter keys = needsOnlyKeys ? CountedWriter.ofKeys(store, input, limits) : records;
      for (; next < pages.size() && pages.get(next).source().equals(input); next++) {
        for (item.open(pages.get(next)); item.nextSurvivor(); ) {
          boolean isKey = item.text.isEmpty();
          (isKey ? keys : records)
              .add(
                  isKey ? table.key(item.text) : item.text,
                  item.lineEnd,
                  item.tally.count,
                  item.tally.marks);
        }
      }
      records.flush();
      keys.flush();
    }
  }

  private void addItem(Chunk chunk, int record, long entry, boolean withText, Bytes items) {
    itemsAdded++;
    Bytes text = chunk.records().bytes();
    int start = chunk.records().start(record);
    int end = withText ? chunk.records().end(record) : start;
    int lineEnd =
        withText && end < text.length() && Lines.isEnd(text.array()[end])
            ? Lines.after(text.array(), end, text.length()) - end
            : 0;
    items.addLong(entry).addInt(record).add(lineEnd).addInt(end + lineEnd - start);
    items.add(text.array(), start, end + lineEnd);
  }

  private void addPage(Page page) {
    Bytes items = page.items();
    if (items.length() > 0) {
      if (items.array().length - items.length()
          > Math.min(limits.chunkBytes(), items.length() / 8)) {
        items.resize(items.length());
      }
      pages.add(page);
      bytes += PAGE_BYTES + items.array().length;
    }
  }

  /** Takes out the records that have lost. */
  private void compact() {
    Deque<Page> old = new ArrayDeque<>(pages);
    pages.clear();
    bytes = 0;
    Item item = new Item();
    for (Page page; (page = old.poll()) != null; addPage(page)) {
      byte[] items = page.items().array();
      int length = 0;
      for (item.open(page); item.nextSurvivor(); length += item.text.to - item.start) {
        System.arraycopy(items, item.start, items, length, item.text.to - item.start);
      }
      page.items().setLength(length);
    }
    bytesWhenCompact = bytes;
  }

  /** Goes through the items of a page. */
  private final class Item {
    final Slice text = new Slice();
    int start;
    int lineEnd;
    Tally tally = new Tally();

    private final Tally keyless = new Tally().set(0, 1, Marks.NO_KEY);
    private final Slice rest = new Slice();
    private long firstPosition;

    void open(Page page) {
      rest.set(page.items());
      firstPosition = page.firstPosition();
    }

    /** Moves to the next item that still survives, and selects its key in the table. */
    boolean nextSurvivor() {
      while (!rest.isEmpty()) {
        start = rest.from;
        long entry = rest.takeLong();
        long position = firstPosition + rest.takeInt();
        lineEnd = rest.array[rest.from++];
        int length = rest.takeInt();
        text.set(rest.array, rest.from, rest.from + length);
        rest.from += length;
        table.select(entry);
        tally = entry == 0 ? keyless : tallies.read(table.values(), table.valuesAt());
        if (entry == 0 || tally.position == position) {
          return true;
        }
      }
      return false;
    }
  }
}
