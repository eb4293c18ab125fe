package org.urlonce.parquet;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveComparator;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.urlonce.bytes.Words;

/** The least and the greatest value of a column chunk, and how many are null. */
final class ValueBounds {
  /** A longer least or greatest value is cut, as other writers do. */
  private static final int LONGEST_STATISTIC = 256;

  private final Column column;
  private final PrimitiveTypeName type;
  private final Statistics<?> statistics;

  /** False for a decimal or a half-size float that is stored as bytes. */
  private final boolean sortsAsBytes;

  private final Inside inside = new Inside();
  private final long alwaysFlipped;
  private final long flippedIfNegative;

  ValueBounds(Column column) {
    this.column = column;
    this.type = column.type().getPrimitiveTypeName();
    this.statistics = Statistics.createStats(column.type());
    LogicalTypeAnnotation meaning = column.type().getLogicalTypeAnnotation();
    this.sortsAsBytes =
        PrimitiveComparator.UNSIGNED_LEXICOGRAPHICAL_BINARY_COMPARATOR.equals(
            column.type().comparator());
    this.alwaysFlipped =
        meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation number
                && !number.isSigned()
            ? Long.MIN_VALUE
            : 0;
    this.flippedIfNegative =
        type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE ? Long.MAX_VALUE : 0;
  }

  void addNulls(int count) {
    statistics.incrementNumNulls(count);
  }

  /**
   * Takes in the values in the first {@code count} of some slots. Only the least and the greatest
   * of them reach the library.
   */
  void add(ValueReader reader, int[] slots, int count) {
    if (count == 0 || !column.isOrdered()) {
      return;
    }
    switch (type) {
      case INT32, INT64, FLOAT, DOUBLE -> addNumbers(reader, slots, count);
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          statistics.updateStats(reader.getBoolean(slots[i]));
        }
      }
      default -> addBinaries(reader, slots, count);
    }
  }

  private void addNumbers(ValueReader reader, int[] slots, int count) {
    boolean isWide = type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long place =
          reorder(
              isWide ? reader.getLong(slots[i]) : (long) reader.getInt(slots[i]) << Integer.SIZE);
      least = Math.min(least, place);
      greatest = Math.max(greatest, place);
    }
    addNumber(reorder(least));
    addNumber(reorder(greatest));
  }

  /**
   * Turns a number's bits into a signed number with the same order, and back. A NaN comes first or
   * last. A number of four bytes lies in the high half.
   */
  private long reorder(long bits) {
    return bits ^ alwaysFlipped ^ (bits >> (Long.SIZE - 1) & flippedIfNegative);
  }

  private void addNumber(long bits) {
    switch (type) {
      case INT32 -> statistics.updateStats((int) (bits >> Integer.SIZE));
      case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) (bits >> Integer.SIZE)));
      case INT64 -> statistics.updateStats(bits);
      default -> statistics.updateStats(Double.longBitsToDouble(bits));
    }
  }

  private void addBinaries(ValueReader reader, int[] slots, int count) {
    int least = -1;
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (!sortsAsBytes) {
        statistics.updateStats(reader.getBinary(slot));
      } else if (!isSurelyInside(reader, slot)) {
        least = least < 0 || compare(reader, slot, least) < 0 ? slot : least;
        greatest = greatest < 0 || compare(reader, slot, greatest) > 0 ? slot : greatest;
      }
    }
    if (least >= 0) {
      statistics.updateStats(reader.getBinary(least));
      statistics.updateStats(reader.getBinary(greatest));
      inside.set((Binary) statistics.genericGetMin(), (Binary) statistics.genericGetMax());
    }
  }

  private boolean isSurelyInside(ValueReader reader, int slot) {
    return inside.holds(reader.array(slot), reader.starts[slot], reader.ends[slot]);
  }

  /**
   * The values that surely lie between the bounds so far: they start as both bounds do, and their
   * next eight bytes lie between those of the bounds.
   */
  private static final class Inside {
    private byte[] shared = {};
    private long above = Long.MAX_VALUE;
    private long below;

    void set(Binary leastValue, Binary greatestValue) {
      byte[] least = Arrays.copyOf(leastValue.getBytesUnsafe(), LONGEST_STATISTIC + Long.BYTES);
      byte[] greatest = Arrays.copyOf(greatestValue.getBytesUnsafe(), least.length);
      shared = Arrays.copyOf(least, Words.shared(least, 0, greatest, 0, LONGEST_STATISTIC));
      above = wordAt(least, shared.length);
      below = wordAt(greatest, shared.length);
    }

    boolean holds(byte[] array, int from, int to) {
      if (to - from < shared.length + Long.BYTES) {
        return false;
      }
      long word = wordAt(array, from + shared.length);
      return word > above && word < below && Words.same(shared, 0, array, from, shared.length);
    }

    /** Eight bytes as a number that sorts as they do. */
    private static long wordAt(byte[] array, int at) {
      return Long.reverseBytes(Words.getLong(array, at)) ^ Long.MIN_VALUE;
    }
  }

  private static int compare(ValueReader reader, int one, int other) {
    byte[] first = reader.array(one);
    byte[] second = reader.array(other);
    int from = reader.starts[one];
    int otherFrom = reader.starts[other];
    int length = reader.ends[one] - from;
    int otherLength = reader.ends[other] - otherFrom;
    int same = Words.shared(first, from, second, otherFrom, Math.min(length, otherLength));
    return same == Math.min(length, otherLength)
        ? length - otherLength
        : Byte.compareUnsigned(first[from + same], second[otherFrom + same]);
  }

  /** The statistics in the form that the footer stores. */
  org.apache.parquet.format.Statistics describe() {
    var described =
        new org.apache.parquet.format.Statistics().setNull_count(statistics.getNumNulls());
    // Bounds are left out if there is a NaN: a reader that ignores the count of NaNs would take
    // every value to lie within them.
    if (!column.isOrdered()
        || !statistics.hasNonNullValue()
        || (statistics.isNanCountSet() && statistics.getNanCount() > 0)) {
      return described;
    }
    // The builder gives a bound of 0.0 the sign that the format asks for.
    Statistics<?> bounds =
        Statistics.getBuilderForReading(column.type())
            .withMin(statistics.getMinBytes())
            .withMax(statistics.getMaxBytes())
            .build();
    if (!bounds.hasNonNullValue()) {
      return described;
    }
    byte[] least = bounds.getMinBytes();
    byte[] greatest = bounds.getMaxBytes();
    if (Math.max(least.length, greatest.length) > LONGEST_STATISTIC) {
      BinaryTruncator truncator = BinaryTruncator.getTruncator(column.type());
      least =
          truncator.truncateMin(Binary.fromConstantByteArray(least), LONGEST_STATISTIC).getBytes();
      greatest =
          truncator
              .truncateMax(Binary.fromConstantByteArray(greatest), LONGEST_STATISTIC)
              .getBytes();
    }
    return described
        .setMin_value(least)
        .setMax_value(greatest)
        .setIs_min_value_exact(least.length == bounds.getMinBytes().length)
        .setIs_max_value_exact(greatest.length == bounds.getMaxBytes().length);
  }
}
