package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Ledger;

/** Builds the pages of one column chunk for one output. No row is cut for its size. */
final class PageBuilder {
  /**
   * A page takes up to four times its size: twice in the growing buffer where it is built, once
   * joined with its levels, and once packed.
   */
  private static final int COPIES = 4;

  /** An estimate of the most bytes that one value's levels and dictionary index take. */
  private static final int BYTES_PER_VALUE = 4;

  private final PageSink sink;
  private final Ledger.Lease lease;
  private final int pageBytes;
  private final Plain plain;
  private final boolean isBoolean;

  /** The output's definition level for each of the input's. */
  private final int[] levels;

  private final RunEncoder repetitions;
  private final RunEncoder definitions;
  private Bytes values = new Bytes();
  private final @Nullable OutputDictionary dictionary;

  /** Takes the place of {@link #values} in a page whose values are in the dictionary. */
  private final RunEncoder indexes;

  /** The slots whose values are being added, less the nulls. */
  private final int[] present = new int[ValueReader.SLOTS];

  private boolean isIndexed;
  private int count;
  private int booleans;

  /**
   * By how many bytes the current page may exceed {@link #usualBytes}. Extra memory has been leased
   * for those bytes.
   */
  private long excess;

  /** Builds pages of the {@code target} column from the values of an {@code input} column. */
  PageBuilder(
      Column input,
      Column target,
      @Nullable OutputDictionary dictionary,
      PageSink sink,
      int pageBytes,
      Ledger.Lease lease) {
    this.dictionary = dictionary;
    this.sink = sink;
    this.pageBytes = pageBytes;
    this.lease = lease;
    this.plain = Plain.of(target.type());
    this.isBoolean = target.type().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
    this.levels = input.levelsIn(target);
    this.repetitions =
        new RunEncoder(RunEncoder.widthFor(target.descriptor().getMaxRepetitionLevel()));
    this.definitions =
        new RunEncoder(RunEncoder.widthFor(target.descriptor().getMaxDefinitionLevel()));
    this.indexes = new RunEncoder(dictionary == null ? 0 : dictionary.indexBits());
  }

  /** The longest page or dictionary that needs no more than {@link #memory}. */
  static int usualBytes(int pageBytes) {
    return pageBytes + pageBytes / 4;
  }

  /** The memory that one output takes for its pages and for a dictionary of the usual size. */
  static long memory(int pageBytes) {
    return (long) COPIES * usualBytes(pageBytes) + 2L * pageBytes;
  }

  /** The extra memory that one output takes if its dictionary is longer than usual. */
  static long memory(Dictionary dictionary, int pageBytes) {
    return (COPIES + 1) * Math.max(0, dictionary.bytes() - usualBytes(pageBytes));
  }

  /**
   * Adds some slots of a reader's vector: those listed from index {@code from} up to {@code to}.
   * The last row may go on in the next vector.
   */
  void add(ValueReader reader, int[] slots, int from, int to) throws IOException {
    if (isIndexed != (reader.isIndexed() && dictionary != null)) {
      endPage();
      isIndexed = !isIndexed;
    }
    for (int end; from < to; from = end) {
      end = makeRoom(reader, slots, from, to);
      int filled = addLevels(reader, slots, from, end);
      sink.bounds.addNulls(end - from - filled);
      sink.bounds.add(
          reader, present, isIndexed ? addIndexes(reader, filled) : addValues(reader, filled));
      count += end - from;
      if (end < to) {
        endRow();
      }
    }
  }

  /** Says that the last row is whole, so that the page may end. */
  void endRow() throws IOException {
    if (size() >= pageBytes) {
      endPage();
    }
  }

  void finish() throws IOException {
    endPage();
    if (dictionary != null) {
      dictionary.writeTo(sink);
    }
    values = SpareBuffers.give(values);
    sink.shrink();
  }

  private long size() {
    return values.length() + (long) BYTES_PER_VALUE * count;
  }

  /**
   * Makes room for the slots up to the end of the row that fills the page, and returns the index
   * after them.
   */
  private int makeRoom(ValueReader reader, int[] slots, int from, int to) {
    long size = size();
    int end = from;
    do {
      int slot = slots[end++];
      size +=
          BYTES_PER_VALUE
              + (isIndexed ? 0 : plain.lengthBytes() + reader.ends[slot] - reader.starts[slot]);
    } while (end < to && (size < pageBytes || reader.repetitions[slots[end]] > 0));
    long over = size - usualBytes(pageBytes);
    if (over > excess) {
      long grown = over + over / 8;
      lease.use(COPIES * (grown - excess));
      excess = grown;
    }
    if (!isIndexed) {
      grow(Math.toIntExact(values.length() + size - size()));
    }
    return end;
  }

  /** The buffer grows to its usual size in a few large steps, so that spare buffers fit. */
  private void grow(int length) {
    if (length > usualBytes(pageBytes)) {
      values.ensure(length - values.length());
    } else if (length > values.array().length) {
      Bytes old = values;
      values = SpareBuffers.fit(new Bytes(), Heap.stepTo(usualBytes(pageBytes), length)).add(old);
      SpareBuffers.give(old);
    }
  }

  /** Also lists the slots that are not null, and returns their number. */
  private int addLevels(ValueReader reader, int[] slots, int from, int to) {
    for (int i = from; repetitions.width() > 0 && i < to; i++) {
      repetitions.add(reader.repetitions[slots[i]]);
    }
    if (!reader.mayHaveNulls()) {
      definitions.addRepeated(levels[levels.length - 1], to - from);
      System.arraycopy(slots, from, present, 0, to - from);
      return to - from;
    }
    int filled = 0;
    for (int i = from; i < to; i++) {
      definitions.add(levels[reader.definitions[slots[i]]]);
      present[filled] = slots[i];
      filled += reader.isNull(slots[i]) ? 0 : 1;
    }
    return filled;
  }

  /** Leaves only the slots whose values are new to the output listed, and returns their number. */
  private int addIndexes(ValueReader reader, int filled) throws IOException {
    OutputDictionary used = requireNonNull(dictionary);
    int fresh = 0;
    for (int i = 0; i < filled; i++) {
      int index = used.indexOf(reader.indexes[present[i]]);
      if (index < 0) {
        index = used.use(reader.indexes[present[i]]);
        present[fresh++] = present[i];
      }
      indexes.add(index);
    }
    return fresh;
  }

  private int addValues(ValueReader reader, int filled) {
    if (reader.isPlain()) {
      copyRuns(reader, filled);
      return filled;
    }
    Slice value = new Slice();
    for (int i = 0; i < filled; i++) {
      if (isBoolean) {
        addBit(reader.getBoolean(present[i]) ? 1 : 0);
      } else {
        plain.add(reader.value(present[i], value), values);
      }
    }
    return filled;
  }

  /** Copies each run of values that follow one another in their page at once. */
  private void copyRuns(ValueReader reader, int filled) {
    for (int i = 0; i < filled; ) {
      int start = reader.starts[present[i]] - plain.lengthBytes();
      int end = reader.ends[present[i++]];
      while (i < filled && reader.starts[present[i]] == plain.start(end)) {
        end = reader.ends[present[i++]];
      }
      values.add(reader.array(0), start, end);
    }
  }

  private void addBit(int bit) {
    int place = booleans++ % Byte.SIZE;
    if (place == 0) {
      values.add(0);
    }
    values.array()[values.length() - 1] |= (byte) (bit << place);
  }

  private void endPage() throws IOException {
    if (count == 0) {
      return;
    }
    List<Slice> parts = new ArrayList<>();
    for (RunEncoder level : List.of(repetitions, definitions)) {
      Slice runs = level.finish();
      if (level.width() > 0) {
        Collections.addAll(parts, new Slice().set(new Bytes().addInt(runs.length())), runs);
      }
    }
    if (isIndexed) {
      Collections.addAll(parts, Slice.of(new byte[] {(byte) indexes.width()}), indexes.finish());
    } else {
      parts.add(new Slice().set(values));
    }
    sink.addValues(parts, count, isIndexed ? PageSink.INDEXED : Encoding.PLAIN);
    values.clear();
    count = 0;
    booleans = 0;
    if (excess > 0) {
      values.clearAndShrink(0);
      sink.shrink();
      lease.use(-COPIES * excess);
      excess = 0;
    }
  }
}
