package org.urlonce.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Ledger;

/** Moves the values of one column from a reader to writers, a row at a time. */
final class RowMover {
  private final ColumnReader reader;
  private final Ledger.Lease lease;
  private final int[] levels;
  private final int present;
  private final PrimitiveTypeName type;
  private long rowBytes;
  private long longestRow;

  /**
   * A mover that gives each definition level a new one, and leases memory for rows that are long
   * beside a page.
   */
  RowMover(ColumnReader reader, int[] levels, Ledger.Lease lease, int pageBytes) {
    this.levels = levels;
    this.reader = reader;
    this.lease = lease;
    this.present = reader.getDescriptor().getMaxDefinitionLevel();
    this.type = reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    this.longestRow = pageBytes / 16;
  }

  /**
   * Moves the next row, or with no writer passes over it. Returns how many of the values that were
   * left it had.
   */
  long moveRow(@Nullable ColumnWriter writer, long left) {
    long count = 0;
    rowBytes = 0;
    do {
      int definition = reader.getCurrentDefinitionLevel();
      if (writer != null && definition < present) {
        writer.writeNull(reader.getCurrentRepetitionLevel(), levels[definition]);
      } else if (writer != null) {
        write(writer, reader.getCurrentRepetitionLevel(), levels[definition]);
      } else if (definition >= present) {
        reader.skip();
      }
      reader.consume();
    } while (++count < left && reader.getCurrentRepetitionLevel() > 0);
    return count;
  }

  private void write(ColumnWriter writer, int repetition, int definition) {
    count(Long.BYTES);
    switch (type) {
      case BOOLEAN -> writer.write(reader.getBoolean(), repetition, definition);
      case INT32 -> writer.write(reader.getInteger(), repetition, definition);
      case INT64 -> writer.write(reader.getLong(), repetition, definition);
      case FLOAT -> writer.write(reader.getFloat(), repetition, definition);
      case DOUBLE -> writer.write(reader.getDouble(), repetition, definition);
      default -> {
        // Marked as reused, it is copied by a dictionary or by statistics that keep it.
        ByteBuffer bytes = reader.getBinary().toByteBuffer();
        count(bytes.remaining());
        writer.write(
            Binary.fromReusedByteArray(
                bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining()),
            repetition,
            definition);
      }
    }
  }

  private void count(int bytes) {
    rowBytes += bytes;
    if (rowBytes > longestRow) {
      long grown = rowBytes + rowBytes / 8;
      lease.use(ChunkCopy.COPIES * (grown - longestRow));
      longestRow = grown;
    }
  }
}
