package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;

/**
 * Copies the chosen rows of one column chunk to one or more outputs.
 *
 * @param name what messages call the file
 * @param file the file that holds the chunk
 * @param group the number of its row group
 * @param column the number of its column
 * @param target the same column in the output's schema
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

  /** Up to this many outputs get pages of the largest size. With more, pages are smaller. */
  private static final int FEW_SHARDS = 8;

  /** A dictionary saves space if its values are used at least this often on average. */
  private static final double LEAST_USES = 1.5;

  /** The memory in which one output's pages are made. */
  static long writerBytes(int shards) {
    return PageBuilder.memory(pageBytes(shards));
  }

  /**
   * Copies the rows into pages, and returns a sink for each output, or null for one that gets no
   * row. If the memory runs short before this step's turn, the copy starts again in its turn.
   *
   * @param outputs gives an output's stream; called only once this step's turn has come
   */
  List<@Nullable PageSink> run(
      OrderedExecutor.Turn turn,
      OrderedExecutor executor,
      TempSpace space,
      IntFunction<OutputStream> outputs)
      throws IOException {
    try {
      Room room = start(turn, executor);
      for (; ; turn.startAgain()) {
        try {
          return attempt(room, turn, executor, space, outputs);
        } catch (Ledger.Shortage e) {
          if (turn.wasLastChance()) {
            throw tooLarge(
                e.bytes * OrderedExecutor.WAITING_SHARE / (OrderedExecutor.WAITING_SHARE - 1));
          }
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      throw UrlOnceException.about(name, ParquetFile.damaged(e));
    }
  }

  /**
   * How a copy uses its memory.
   *
   * @param writerBytes what all outputs' pages are made in
   * @param lends whether that is enough for helper threads to pack pages
   * @param resultBytes what may hold the finished pages until the step's turn
   */
  private record Room(
      PageHeaders.Outline outline, long writerBytes, boolean lends, long resultBytes) {}

  /** Works out the memory that the copy needs, and waits for it. */
  private Room start(OrderedExecutor.Turn turn, OrderedExecutor executor) throws IOException {
    PageHeaders.Outline outline = PageHeaders.outline(file.file(), chunk());
    long writing = Arrays.stream(rows.counts()).filter(count -> count > 0).count();
    long least = writerBytes(shards) * writing;
    if (outline.memory() + least > executor.memory.total()) {
      throw tooLarge(outline.memory() + least);
    }
    boolean lends = outline.memory() + 2 * least <= executor.memory.total();
    long writers = lends ? 2 * least : least;
    double share = (double) rows.total() / groupRows();
    long result =
        (long) (chunk().total_compressed_size * share * 5 / 4) + writing * pageBytes(shards);
    return new Room(outline, writers, lends, turn.start(outline.memory() + writers, result));
  }

  /** Tries the copy once, and leaves nothing behind if the memory runs short. */
  private List<@Nullable PageSink> attempt(
      Room room,
      OrderedExecutor.Turn turn,
      OrderedExecutor executor,
      TempSpace space,
      IntFunction<OutputStream> outputs)
      throws IOException {
    PageSink[] sinks = new PageSink[rows.counts().length];
    PageBuilder[] builders = new PageBuilder[sinks.length];
    boolean isOrdered = isOrderedCategory();
    double bytesPerRow = (double) room.resultBytes() / rows.total();
    try (PageSource pages =
        new PageSource(file.file(), List.of(chunk()), Plain.of(leaf().type()), 1)) {
      turn.lease().use(room.outline().memory() + room.writerBytes());
      ValueReader reader = new ValueReader(pages, leaf());
      if (!reader.next()) {
        throw new EOFException("a column has no values");
      }
      for (int i = 0; i < sinks.length; i++) {
        int output = i;
        int count = rows.counts()[output];
        if (count == 0) {
          continue;
        }
        OutputDictionary dictionary =
            dictionary(pages.dictionary(), room.outline(), isOrdered, count, turn.lease());
        PageSink sink =
            new PageSink(
                target,
                chunk().codec,
                space.newFile((long) (bytesPerRow * count)),
                executor.idle,
                room.lends() ? 2 * pageBytes(shards) : 0,
                () -> dictionary == null && turn.hasCome() ? outputs.apply(output) : null);
        sink.labels = isOrdered ? pages.dictionary() : null;
        sinks[output] = sink;
        builders[output] =
            new PageBuilder(leaf(), target, dictionary, sink, pageBytes(shards), turn.lease());
      }
      copy(reader, Arrays.asList(builders));
      return Arrays.asList(sinks);
    } catch (Ledger.Shortage e) {
      IOUtils.close(sinks);
      throw e;
    }
  }

  private IOException tooLarge(long neededBytes) {
    return UrlOnceException.about(
        name, ParquetFile.tooLarge(neededBytes, MemoryNeed.toCopy(neededBytes)));
  }

  /**
   * The dictionary for an output that gets {@code count} rows, or null if it needs none. It gets
   * one if the input's dictionary is small and its values repeat often enough, or if their order
   * has a meaning, as that of low, medium and high has.
   */
  private @Nullable OutputDictionary dictionary(
      @Nullable Dictionary input,
      PageHeaders.Outline outline,
      boolean isOrdered,
      int count,
      Ledger.Lease lease)
      throws IOException {
    if (input == null) {
      return null;
    }
    double values = (double) chunk().num_values * count / groupRows();
    boolean pays =
        outline.isIndexed()
            && values >= LEAST_USES * input.size()
            && input.bytes() <= PageBuilder.usualBytes(pageBytes(shards));
    if (!pays && !isOrdered) {
      return null;
    }
    lease.use(PageBuilder.memory(input, pageBytes(shards)));
    OutputDictionary dictionary = new OutputDictionary(input);
    if (isOrdered) {
      dictionary.addAll();
    }
    return dictionary;
  }

  private void copy(ValueReader reader, List<@Nullable PageBuilder> builders) throws IOException {
    if (new ValueRouter(rows, builders).routeAll(reader) != groupRows()) {
      throw new EOFException("a column's rows do not add up");
    }
    for (PageBuilder builder : builders) {
      if (builder != null) {
        builder.finish();
      }
    }
  }

  private boolean isOrderedCategory() {
    return file.metadata().isOrdered(leaf().path())
        && leaf().type().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
  }

  private ColumnMetaData chunk() {
    return file.chunk(group, column);
  }

  private long groupRows() {
    return file.footer().row_groups.get(group).num_rows;
  }

  private Column leaf() {
    return file.columns().get(column);
  }

  private static int pageBytes(int shards) {
    return Budget.clamp((long) LARGEST_PAGE * FEW_SHARDS / shards, LEAST_PAGE, LARGEST_PAGE);
  }
}
