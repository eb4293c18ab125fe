package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveStringifier;
import org.apache.parquet.schema.PrimitiveType;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Columns;
import org.urlonce.format.LineStream;

/** Some columns of a file, as a line for each row. */
final class KeyLines extends LineStream {
  private static final int BATCH_BYTES = 32 << 10;

  /** The Julian day of 1970-01-01. */
  private static final int EPOCH_DAY = 2_440_588;

  private final ParquetFile file;
  private final int[] columns;
  private final Allowance.Lease lease;
  private final List<PageSource> sources = new ArrayList<>();
  private final List<ColumnReader> readers = new ArrayList<>();
  private final Slice value = new Slice();
  private int nextGroup;
  private long row;
  private long groupEnd;

  KeyLines(ParquetFile file, List<String> paths, Allowance.Lease lease) {
    List<String> all = file.columns().stream().map(Column::path).toList();
    this.file = file;
    this.columns = paths.stream().mapToInt(all::indexOf).toArray();
    this.lease = lease;
  }

  @Override
  protected boolean addLines(Bytes out) throws IOException {
    try {
      while (row == groupEnd && nextGroup < file.footer().row_groups.size()) {
        openGroup(nextGroup++);
      }
      for (; row < groupEnd && out.length() < BATCH_BYTES; row++) {
        out.addDecimal(row);
        for (ColumnReader reader : readers) {
          Columns.addValue(text(reader), out);
          reader.consume();
        }
        out.add('\n');
      }
      return out.length() > 0;
    } catch (Allowance.Shortage e) {
      throw file.tooLarge(columns, 0);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      throw ParquetFile.damaged(e);
    }
  }

  private void openGroup(int group) throws IOException {
    sources.forEach(PageSource::release);
    sources.clear();
    readers.clear();
    value.clear();
    long rows = file.footer().row_groups.get(group).num_rows;
    groupEnd += rows;
    for (int i = 0; rows > 0 && i < columns.length; i++) {
      ColumnMetaData chunk = file.chunk(group, columns[i]);
      if (chunk.num_values != rows) {
        throw new EOFException("a column's values do not add up");
      }
      sources.add(new PageSource(file.file(), chunk, lease));
      readers.add(sources.get(i).values(file.columns().get(columns[i])));
    }
  }

  /** Strings are their bytes, and all else is as SQL would print it. Null and NaN are nothing. */
  private Slice text(ColumnReader reader) {
    ColumnDescriptor column = reader.getDescriptor();
    if (reader.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
      return value.clear();
    }
    PrimitiveType type = column.getPrimitiveType();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    PrimitiveStringifier printer = type.stringifier();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> ascii(printer.stringify(reader.getBoolean()));
      case INT32 -> ascii(printer.stringify(reader.getInteger()));
      case INT64 -> ascii(printer.stringify(reader.getLong()));
      case FLOAT -> ascii(printer.stringify(reader.getFloat()));
      case DOUBLE -> ascii(printer.stringify(reader.getDouble()));
      case INT96 -> ascii(oldTimestamp(reader.getBinary().getBytes()).toString());
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          meaning == null || meaning instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
              ? bytes(reader.getBinary().toByteBuffer())
              : ascii(printer.stringify(reader.getBinary()));
    };
  }

  private Slice ascii(String text) {
    return text.equals("NaN") ? value.clear() : bytes(ByteBuffer.wrap(text.getBytes(US_ASCII)));
  }

  private Slice bytes(ByteBuffer buffer) {
    return value.set(
        buffer.array(),
        buffer.arrayOffset() + buffer.position(),
        buffer.arrayOffset() + buffer.limit());
  }

  /** The nanoseconds of the day, and then the Julian day, as Spark and Impala write them. */
  private static Instant oldTimestamp(byte[] bytes) {
    return Instant.ofEpochSecond(
        (Words.getInt(bytes, Long.BYTES) - (long) EPOCH_DAY) * 86_400, Words.getLong(bytes, 0));
  }
}
