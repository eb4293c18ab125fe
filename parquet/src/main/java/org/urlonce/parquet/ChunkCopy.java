package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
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
 * @param shards how many outputs the job has in all
 */
record ChunkCopy(
    String name,
    ParquetFile file,
    int group,
    int column,
    Column target,
    GroupRows rows,
    int shards) {
  private static final int LARGEST_PAGE = 1 << 20;
  private static final int LEAST_PAGE = 32 << 10;

  /** So many outputs have pages of the full size. More have smaller ones. */
  private static final int FEW_SHARDS = 8;

  /**
   * A page as it is built, joined and packed, and a dictionary with an object for each value. A far
   * longer row is held as often.
   */
  static final int COPIES = 7;

  /** The memory in which one output's pages are made. */
  static long writerBytes(int shards) {
    return (long) COPIES * pageBytes(shards);
  }

  /**
   * Copies the rows into pages. An output that gets no row has no sink.
   *
   * @param outputs gives an output's file, once the turn has come
   */
  List<@Nullable PageSink> run(
      Steps.Turn turn, Steps steps, TempSpace space, IntFunction<OutputStream> outputs)
      throws IOException {
    ColumnMetaData chunk = file.chunk(group, column);
    List<@Nullable PageSink> sinks = new ArrayList<>();
    try {
      long writers =
          writerBytes(shards) * Arrays.stream(rows.counts()).filter(count -> count > 0).count();
      long needed = PageSource.memoryOf(file.file(), chunk) + writers;
      if (needed > steps.memory.total()) {
        throw UrlOnceException.about(name, file.tooLarge(new int[0], needed));
      }
      // Helpers need two more pages of each output.
      boolean lends = needed + writers <= steps.memory.total();
      long total = rows.total();
      double share = (double) total / file.footer().row_groups.get(group).num_rows;
      long held =
          turn.start(
              needed + (lends ? writers : 0),
              (long) (chunk.total_compressed_size * share * 5 / 4) + writers / COPIES);
      for (; ; turn.startAgain()) {
        for (int count : rows.counts()) {
          int output = sinks.size();
          sinks.add(
              count == 0
                  ? null
                  : new PageSink(
                      target,
                      chunk.codec,
                      space.newFile((long) ((double) held * count / total)),
                      steps.helpers,
                      lends ? 2 * pageBytes(shards) : 0,
                      () -> turn.hasCome() ? outputs.apply(output) : null));
        }
        try {
          turn.lease().use(lends ? 2 * writers : writers);
          copy(sinks, turn.lease());
          return sinks;
        } catch (Ledger.Shortage e) {
          IOUtils.close(sinks.toArray(new PageSink[0]));
          sinks.clear();
          if (turn.wasLastChance()) {
            throw UrlOnceException.about(
                name,
                file.tooLarge(
                    new int[0], e.bytes * Steps.WAITING_SHARE / (Steps.WAITING_SHARE - 1)));
          }
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      throw UrlOnceException.about(name, ParquetFile.damaged(e));
    }
  }

  private void copy(List<@Nullable PageSink> sinks, Ledger.Lease lease) throws IOException {
    Column leaf = file.columns().get(column);
    ColumnMetaData chunk = file.chunk(group, column);
    ColumnReader reader = new PageSource(file.file(), chunk, lease).values(leaf);
    OrderedLabels labels = OrderedLabels.of(file, group, column, lease);
    ColumnWriteStore[] stores = new ColumnWriteStore[sinks.size()];
    ColumnWriter[] writers = new ColumnWriter[sinks.size()];
    for (int output = 0; output < stores.length; output++) {
      PageSink sink = sinks.get(output);
      if (sink != null) {
        sink.labels = labels;
        stores[output] = properties(labels).newColumnWriteStore(target.schema(), any -> sink);
        writers[output] = stores[output].getColumnWriter(target.descriptor());
      }
    }
    RowMover values = new RowMover(reader, leaf.levelsIn(target), lease, pageBytes(shards));
    long row = 0;
    for (long left = chunk.num_values; left > 0; row++) {
      int output = rows.outputOf(row);
      left -= values.moveRow(output < 0 ? null : writers[output], left);
      if (output >= 0) {
        stores[output].endRecord();
      }
    }
    if (row != file.footer().row_groups.get(group).num_rows) {
      throw new EOFException("a column's rows do not add up");
    }
    for (int output = 0; output < stores.length; output++) {
      PageSink sink = sinks.get(output);
      if (sink != null) {
        stores[output].flush();
        sink.finish();
      }
    }
  }

  private static int pageBytes(int shards) {
    return Budget.clamp((long) LARGEST_PAGE * FEW_SHARDS / shards, LEAST_PAGE, LARGEST_PAGE);
  }

  /** The size of a page is checked often, since rows may be long. */
  private ParquetProperties properties(@Nullable OrderedLabels labels) {
    return ParquetProperties.builder()
        .withPageSize(pageBytes(shards))
        .withDictionaryPageSize(pageBytes(shards) / 4)
        .withMinRowCountForPageSizeCheck(1)
        .withMaxRowCountForPageSizeCheck(16)
        .withSizeStatisticsEnabled(false)
        .withValuesWriterFactory(labels != null ? labels : new DefaultV1ValuesWriterFactory())
        .build();
  }
}
