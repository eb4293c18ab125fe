package org.urlonce.parquet;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The least and the greatest value of a column chunk, and how many are null. */
final class ValueBounds {
  /** A longer least or greatest value is cut, as other writers do. */
  private static final int LONGEST_STATISTIC = 256;

  private final Column column;
  private final PrimitiveTypeName type;
  private final Statistics<?> statistics;

  ValueBounds(Column column) {
    this.column = column;
    this.type = column.type().getPrimitiveTypeName();
    this.statistics = Statistics.createStats(column.type());
  }

  /** Takes in the value that a reader stands at. */
  void add(ValueReader reader) {
    if (reader.isNull()) {
      statistics.incrementNumNulls();
      return;
    }
    switch (type) {
      case BOOLEAN -> statistics.updateStats(reader.getBoolean());
      case INT32 -> statistics.updateStats(reader.getInt());
      case INT64 -> statistics.updateStats(reader.getLong());
      case FLOAT -> statistics.updateStats(reader.getFloat());
      case DOUBLE -> statistics.updateStats(reader.getDouble());
      default -> statistics.updateStats(reader.getBinary());
    }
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
