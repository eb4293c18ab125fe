package org.urlonce.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.DevNullValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.work.Ledger;

/** Builds the pages of one column chunk for one output. */
final class PageBuilder {
  /**
   * A page takes up to four times its size: twice in the growing buffer where it is built, once
   * joined with its levels, and once packed.
   */
  private static final int COPIES = 4;

  /** An estimate of the most bytes that one value's levels and dictionary index take. */
  private static final int BYTES_PER_VALUE = 4;

  private static final int FIRST_BYTES = 1 << 10;

  private final PageSink sink;
  private final Ledger.Lease lease;
  private final int pageBytes;
  private final Plain plain;
  private final boolean isBoolean;
  private final ValuesWriter repetitions;
  private final ValuesWriter definitions;
  private final Bytes values = new Bytes();
  private final @Nullable OutputDictionary dictionary;

  /** Takes the place of {@link #values} in a page whose values are in the dictionary. */
  private @Nullable RunLengthBitPackingHybridEncoder indexes;

  private int count;
  private int booleans;

  /**
   * By how many bytes the current page may exceed {@link #usualBytes}. Extra memory has been leased
   * for those bytes.
   */
  private long excess;

  PageBuilder(
      Column column,
      @Nullable OutputDictionary dictionary,
      PageSink sink,
      int pageBytes,
      Ledger.Lease lease) {
    this.dictionary = dictionary;
    this.sink = sink;
    this.pageBytes = pageBytes;
    this.lease = lease;
    this.plain = Plain.of(column.type());
    this.isBoolean = column.type().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
    this.repetitions = levels(column.descriptor().getMaxRepetitionLevel());
    this.definitions = levels(column.descriptor().getMaxDefinitionLevel());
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

  /** Adds the reader's current value. {@code definition} is its level in the output's schema. */
  void add(ValueReader reader, int definition) throws IOException {
    OutputDictionary used = reader.isIndexed() ? dictionary : null;
    if ((used == null) != (indexes == null)) {
      endPage();
      indexes =
          used == null
              ? null
              : new RunLengthBitPackingHybridEncoder(
                  used.indexBits(), FIRST_BYTES, pageBytes, HeapByteBufferAllocator.getInstance());
    }
    count++;
    makeRoom(size() + (used == null && !reader.isNull() ? reader.value.length() : 0));
    repetitions.writeInteger(reader.repetition);
    definitions.writeInteger(definition);
    sink.bounds.add(reader);
    if (reader.isNull()) {
      return;
    } else if (used != null && indexes != null) {
      indexes.writeInt(used.indexOf(reader.index));
    } else if (isBoolean) {
      addBit(reader.getBoolean() ? 1 : 0);
    } else {
      plain.add(reader.value, values);
    }
  }

  /** Ends the page if it is full. That is checked only here, so that no row is cut for its size. */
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
    sink.shrink();
  }

  private long size() {
    return values.length() + (long) BYTES_PER_VALUE * count;
  }

  private void makeRoom(long size) {
    long over = size - usualBytes(pageBytes);
    if (over > excess) {
      long grown = over + over / 8;
      lease.use(COPIES * (grown - excess));
      excess = grown;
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
    BytesInput data = BytesInput.from(values.array(), 0, values.length());
    if (dictionary != null && indexes != null) {
      data =
          BytesInput.concat(
              BytesInput.from(new byte[] {(byte) dictionary.indexBits()}), indexes.toBytes());
    }
    sink.addValues(
        BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), data),
        count,
        indexes == null ? Encoding.PLAIN : PageSink.INDEXED);
    repetitions.reset();
    definitions.reset();
    indexes = null;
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

  private ValuesWriter levels(int deepest) {
    return deepest == 0
        ? new DevNullValuesWriter()
        : new RunLengthBitPackingHybridValuesWriter(
            BytesUtils.getWidthFromMaxInt(deepest),
            FIRST_BYTES,
            pageBytes,
            HeapByteBufferAllocator.getInstance());
  }
}
