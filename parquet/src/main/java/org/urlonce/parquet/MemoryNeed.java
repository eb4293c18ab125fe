package org.urlonce.parquet;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.Util.DefaultFileMetaDataConsumer;
import org.urlonce.bytes.Heap;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Names;
import org.urlonce.settings.Resources;

/**
 * Works out the memory that a job needs for a whole file, from the headers of its pages. It reads
 * the footer a row group at a time, since that may be what does not fit.
 */
final class MemoryNeed {
  /** A key may take this part of the memory. */
  private static final int KEY_SHARE = 16;

  /** A value that is larger than a page is held this often while it is written. */
  private static final int VALUE_COPIES = 4;

  private final RandomFile file;
  private final List<String> fields;

  /** For each use of a column that is read, the outline of all its chunks. */
  private final Map<List<Integer>, PageHeaders.Outline> read = new HashMap<>();

  private long longestKey;
  private long copying;

  MemoryNeed(RandomFile file, List<String> fields) {
    this.file = file;
    this.fields = fields;
  }

  /** The memory of a process whose copy of one column chunk takes so much. */
  static long toCopy(long bytes) {
    return Resources.LEAST_PROCESS_MEMORY.bytes() + bytes * 9 / 8;
  }

  /** See {@link org.urlonce.format.columns.ColumnFormat#memoryNeeded}. */
  long of(int outputs) throws IOException {
    int length = Math.max(0, ParquetFile.footerLength(file));
    try {
      Util.readFileMetaData(
          ParquetFile.footer(file, length), new DefaultFileMetaDataConsumer(new Footer()));
    } catch (RuntimeException e) {
      throw ParquetFile.damaged(e);
    }
    long reading = read.values().stream().mapToLong(PageHeaders.Outline::memory).sum();
    long footer = (long) ParquetFile.FOOTER_GROWTH * length;
    // The pages of several outputs take up to a quarter of the memory.
    long copy = (copying + ChunkCopy.writerBytes(1)) * (outputs > 1 ? 4 : 3) / 3;
    return Math.max(
        Math.max(
            WindowException.memoryFor(reading * 9 / 8 + footer), KEY_SHARE * longestKey * 9 / 8),
        outputs == 0 ? 0 : toCopy(copy + footer));
  }

  /** A footer that looks at each row group, and keeps none. */
  @SuppressWarnings("serial") // It is never written.
  private final class Footer extends FileMetaData {
    @Override
    public void addToRow_groups(RowGroup group) {
      Uncheck.run(() -> add(group));
    }
  }

  private void add(RowGroup group) throws IOException {
    Heap.makeRoom(0);
    List<ColumnMetaData> chunks = group.columns.stream().map(chunk -> chunk.meta_data).toList();
    List<String> paths =
        chunks.stream().map(chunk -> String.join(".", chunk.path_in_schema)).toList();
    List<String> topLevel =
        chunks.stream().map(chunk -> chunk.path_in_schema.get(0)).distinct().toList();
    List<Integer> named = fields.stream().map(field -> Names.find(field, topLevel, paths)).toList();
    for (int column = 0; column < chunks.size(); column++) {
      PageHeaders.Outline pages = PageHeaders.outline(file, chunks.get(column));
      int uses = fields.isEmpty() ? 1 : Collections.frequency(named, column);
      for (int use = 0; use < uses; use++) {
        read.merge(List.of(column, use), pages, PageHeaders.Outline::and);
      }
      longestKey = Math.max(longestKey, uses * pages.valueBytes());
      long growth = VALUE_COPIES * pages.valueBytes();
      // A copy that outgrows its plan must leave room for those that wait: see ChunkCopy.run.
      boolean outgrows = growth > ChunkCopy.writerBytes(1);
      copying =
          Math.max(
              copying,
              outgrows
                  ? (pages.memory() + growth)
                      * OrderedExecutor.WAITING_SHARE
                      / (OrderedExecutor.WAITING_SHARE - 1)
                  : pages.memory());
    }
  }
}
