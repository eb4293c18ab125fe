package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Ledger;

/**
 * The copy of some rows of one column chunk.
 *
 * @param name what messages call the file
 * @param file where the chunk is
 * @param group the number of its row group
 * @param column the number of its column
 * @param target that column in the output
 * @param rows the rows of the group to copy
 */
record ChunkCopy(String name, ParquetFile file, int group, int column, Column target, BitSet rows) {
  private static final int PAGE_BYTES = 1 << 20;

  /** A page as it is built, joined and packed, and a dictionary with an object for each value. */
  static final long WRITER_BYTES = 7L * PAGE_BYTES;

  /** How often the writer holds a row that is far longer than its pages. */
  private static final int COPIES_OF_A_ROW = 7;

  /** Copies the rows into pages, waiting for memory where others have it. */
  PageSink run(Ledger memory, TempSpace space, Helpers helpers) throws IOException {
    for (long needed = 0; ; ) {
      Ledger.Lease spare = memory.lease();
      PageSink sink = new PageSink(target, file.chunk(group, column).codec, space, helpers, spare);
      try (spare;
          Ledger.Lease lease = memory.await(needed)) {
        copy(sink, lease);
        return sink;
      } catch (Ledger.Shortage e) {
        sink.close();
        needed = e.bytes;
        if (needed > memory.total()) {
          throw UrlOnceException.about(name, file.tooLarge(new int[0], needed));
        }
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        throw UrlOnceException.about(name, ParquetFile.damaged(e));
      }
    }
  }

  private void copy(PageSink sink, Ledger.Lease lease) throws IOException {
    lease.use(WRITER_BYTES);
    Column leaf = file.columns().get(column);
    ColumnMetaData chunk = file.chunk(group, column);
    ColumnReader reader = new PageSource(file.file(), chunk, lease).values(leaf);
    sink.labels = OrderedLabels.of(file, group, column, lease);
    ColumnWriteStore store =
        properties(sink.labels).newColumnWriteStore(target.schema(), any -> sink);
    Values values =
        new Values(
            reader, store.getColumnWriter(target.descriptor()), leaf.levelsIn(target), lease);
    int row = -1;
    boolean wanted = false;
    for (long left = chunk.num_values; left > 0; left--, reader.consume()) {
      if (reader.getCurrentRepetitionLevel() == 0) {
        if (wanted) {
          values.endRow(store);
        }
        wanted = rows.get(++row);
      }
      values.move(wanted);
    }
    if (row + 1 != file.footer().row_groups.get(group).num_rows) {
      throw new EOFException("a column's rows do not add up");
    } else if (wanted) {
      values.endRow(store);
    }
    store.flush();
    sink.finish();
  }

  /** The size of a page is checked often, since rows may be long. */
  private static ParquetProperties properties(@Nullable OrderedLabels labels) {
    return ParquetProperties.builder()
        .withPageSize(PAGE_BYTES)
        .withDictionaryPageSize(PAGE_BYTES / 4)
        .withMinRowCountForPageSizeCheck(1)
        .withMaxRowCountForPageSizeCheck(16)
        .withSizeStatisticsEnabled(false)
        .withValuesWriterFactory(labels != null ? labels : new DefaultV1ValuesWriterFactory())
        .build();
  }

  /** Moves values from a reader to a writer. */
  private static final class Values {
    private final ColumnReader reader;
    private final ColumnWriter writer;
    private final Ledger.Lease lease;
    private final int[] levels;
    private final int present;
    private final PrimitiveTypeName type;
    private long rowBytes;
    private long longestRow = PAGE_BYTES / 16;

    Values(ColumnReader reader, ColumnWriter writer, int[] levels, Ledger.Lease lease) {
      this.levels = levels;
      this.reader = reader;
      this.writer = writer;
      this.lease = lease;
      this.present = reader.getDescriptor().getMaxDefinitionLevel();
      this.type = reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    }

    void endRow(ColumnWriteStore store) {
      store.endRecord();
      rowBytes = 0;
    }

    void move(boolean wanted) {
      int repetition = reader.getCurrentRepetitionLevel();
      int definition = reader.getCurrentDefinitionLevel();
      if (definition < present && wanted) {
        writer.writeNull(repetition, levels[definition]);
      } else if (definition >= present && !wanted) {
        reader.skip();
      } else if (wanted) {
        write(repetition, levels[definition]);
      }
    }

    private void write(int repetition, int definition) {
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
        lease.use(COPIES_OF_A_ROW * (grown - longestRow));
        longestRow = grown;
      }
    }
  }
}
