package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveStringifier;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.columns.ColumnFormat;
import org.urlonce.format.columns.RowFrames;
import org.urlonce.key.Value;

/**
 * Adds the values of one column to row frames. A value that ranks rows is added as a number or a
 * time, where it is one. A part of a key is added as bytes that are the same for equal values, and
 * that can be written as a line of a list.
 */
final class KeyValues {
  /** The Julian day of 1970-01-01. */
  private static final int EPOCH_DAY = 2_440_588;

  private static final int DAY_SECONDS = 86_400;
  private static final int NANOS = 1_000_000_000;
  private static final byte[] HEX_MARK = {'\\', 'x'};

  private final ValueReader reader;
  private final PrimitiveTypeName stored;
  private final @Nullable LogicalTypeAnnotation meaning;
  private final PrimitiveStringifier printer;
  private final boolean ranks;
  private final boolean isKey;
  private final boolean isString;
  private final Value rank = new Value();
  private final Bytes digits = new Bytes();
  private final Slice value = new Slice();
  private final Slice text = new Slice();
  private int slot;

  KeyValues(ValueReader reader, Column column, ColumnFormat.Use use) {
    this.reader = reader;
    PrimitiveType type = column.type();
    this.stored = type.getPrimitiveTypeName();
    this.meaning = type.getLogicalTypeAnnotation();
    this.printer = type.stringifier();
    this.ranks = use == ColumnFormat.Use.RANK;
    this.isKey = use == ColumnFormat.Use.KEY;
    this.isString = meaning instanceof StringLogicalTypeAnnotation;
  }

  /** Adds the column's next value. */
  void addNext(Bytes out) throws IOException {
    if (++slot >= reader.to) {
      value.clear();
      text.clear();
      if (!reader.next()) {
        throw new EOFException("a column's values do not add up");
      }
      slot = reader.from;
    }
    if (reader.isNull(slot)) {
      RowFrames.addNull(out);
    } else if (isString) {
      RowFrames.addText(reader.value(slot, value).trim(), out);
    } else {
      addOther(out);
    }
  }

  private void addOther(Bytes out) {
    switch (stored) {
      case BOOLEAN -> addPrinted(printer.stringify(reader.getBoolean(slot)), out);
      case FLOAT -> addFloat(Float.intBitsToFloat(reader.getInt(slot)), out);
      case DOUBLE -> addFloat(Double.longBitsToDouble(reader.getLong(slot)), out);
      case INT32 -> addInteger(reader.getInt(slot), out);
      case INT64 -> addInteger(reader.getLong(slot), out);
      case INT96 -> addOldTimestamp(reader.value(slot, value), out);
      default -> {
        if (meaning == null) {
          addBytes(out);
        } else {
          addPrinted(printer.stringify(reader.getBinary(slot)), out);
        }
      }
    }
  }

  private void addInteger(long number, Bytes out) {
    boolean isItself =
        meaning == null
            || (meaning instanceof IntLogicalTypeAnnotation width
                && (width.isSigned() || number >= 0));
    if (meaning instanceof TimestampLogicalTypeAnnotation time) {
      int perSecond =
          switch (time.getUnit()) {
            case MILLIS -> 1000;
            case MICROS -> 1_000_000;
            case NANOS -> NANOS;
          };
      addTime(
          Math.floorDiv(number, perSecond),
          (long) Math.floorMod(number, perSecond) * (NANOS / perSecond),
          out);
    } else if (ranks && meaning instanceof DateLogicalTypeAnnotation) {
      addTime(number * DAY_SECONDS, 0, out);
    } else if (ranks && isItself && number != Long.MIN_VALUE) {
      RowFrames.addRank(rank.setInteger(number), rank, out);
    } else if (isItself && number >= 0) {
      RowFrames.addNumber(text.set(digits.clear().addDecimal(number)), out);
    } else {
      addPrinted(
          stored == PrimitiveTypeName.INT32
              ? printer.stringify((int) number)
              : printer.stringify(number),
          out);
    }
  }

  /**
   * Adds an INT96 timestamp, as Spark and Impala write it: the nanoseconds of the day, and then the
   * Julian day.
   */
  private void addOldTimestamp(Slice value, Bytes out) {
    long nanos = Words.getLong(value.array, value.from);
    long day = Words.getInt(value.array, value.from + Long.BYTES) - (long) EPOCH_DAY;
    addTime(day * DAY_SECONDS + Math.floorDiv(nanos, NANOS), Math.floorMod(nanos, NANOS), out);
  }

  /** A time with no zone counts as UTC, as it does in text. */
  private void addTime(long seconds, long nanos, Bytes out) {
    if (ranks) {
      RowFrames.addRank(rank.setTime(seconds, nanos), rank, out);
    } else {
      addPrinted(Instant.ofEpochSecond(seconds, nanos).toString(), out);
    }
  }

  /**
   * Adds a binary value. A binary key must not be trimmed, but its line in a list would be. So one
   * with a space or tab at either end is added as \x and hexadecimal digits, and so is one that
   * itself starts with \x.
   */
  private void addBytes(Bytes out) {
    Slice trimmed = reader.value(slot, new Slice()).trim();
    if (isKey
        && (trimmed.length() < reader.value(slot, value).length()
            || trimmed.startsWith(HEX_MARK))) {
      addPrinted("\\x" + HexFormat.of().formatHex(value.array, value.from, value.to), out);
    } else {
      RowFrames.addText(trimmed, out);
    }
  }

  private void addFloat(double number, Bytes out) {
    boolean isSingle = stored == PrimitiveTypeName.FLOAT;
    if (ranks && rank.setFloat(number, isSingle)) {
      RowFrames.addRank(Value.Kind.NUMBER, rank, out);
      return;
    }
    // Java writes ten million as 1.0E7, which a condition must find as 10000000.
    String printed = isSingle ? printer.stringify((float) number) : printer.stringify(number);
    addPrinted(
        isKey || printed.indexOf('E') < 0
            ? printed
            : new BigDecimal(printed).stripTrailingZeros().toPlainString(),
        out);
  }

  private static void addPrinted(String text, Bytes out) {
    if (text.equals("NaN")) {
      RowFrames.addNull(out);
    } else {
      RowFrames.addNumber(Slice.of(text.getBytes(US_ASCII)), out);
    }
  }
}
