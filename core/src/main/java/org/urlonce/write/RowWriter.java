package org.urlonce.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.decide.Verdict;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Layout;
import org.urlonce.format.RowCopier;
import org.urlonce.format.RowShards;
import org.urlonce.publish.Folder;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Writes records that are rows of columns. It notes their numbers as the chunks come, and has the
 * rows copied at the end, when all of the memory is free for their pages.
 *
 * <pre>
 * message = 0, rows; addressed to their input
 * row     = how far it lies after the row before it or after -1, its shard if there are several
 * </pre>
 */
public final class RowWriter implements RecordWriter {
  /**
   * The highest row number is rounded up with this mask, so that threads seldom have to update it.
   */
  private static final int ROW_STEP = 0xFFFF;

  private final Layout layout;
  private final RowCopier copier;
  private final Output output;
  private final Folder folder;
  private final Router router;
  private final boolean duplicates;
  private final List<Source> inputs;
  private final Map<Source, Integer> addresses = new HashMap<>();
  private final TempSpace space;
  private final Listener listener;
  private final boolean hasShards;
  private final Shuffle rows;
  private final AtomicLong lastRow = new AtomicLong();

  /**
   * Writes the kept rows of some inputs, or their duplicate rows if {@code duplicates} is true. The
   * layout is that of all these inputs together.
   */
  public RowWriter(
      Layout layout,
      Folder folder,
      Router router,
      boolean duplicates,
      List<Source> inputs,
      PagePool pool,
      Output output,
      Listener listener) {
    this.output = output;
    this.layout = layout;
    this.copier = requireNonNull(layout.rendering().copier());
    this.folder = folder;
    this.router = router;
    this.hasShards = router.shards() > 1;
    this.duplicates = duplicates;
    this.inputs = inputs;
    this.space = pool.space;
    this.listener = listener;
    this.rows = new Shuffle(pool);
    inputs.forEach(input -> addresses.put(input, addresses.size()));
  }

  @Override
  public Supplier<ChunkVisitor> start() {
    return Noter::new;
  }

  @Override
  public void finish(Budget budget) throws IOException {
    List<RowCopier.Copy> copies = new ArrayList<>();
    for (Router.Destination file : router.destinations(inputs)) {
      if (isFinished(file)) {
        continue;
      }
      List<Source> sources = file.inputs().stream().filter(Source::isExtracted).toList();

      copies.add(
          new RowCopier.Copy(
              file.files().stream()
                  .<IOSupplier<OutputStream>>map(name -> () -> folder.create(name))
                  .toList(),
              shard -> folder.finish(file.files().get(shard)),
              sources.stream().<RowCopier.Part>map(Rows::new).toList(),
              sources.size() == 1 ? sources.get(0).layout() : layout,
              !duplicates && output instanceof Output.DirectoryOutput,
              !duplicates && output instanceof Output.ShardsOutput shards ? shards.count() : 1));
    }
    long rowBytes = RowShards.bytes(lastRow.get(), router.shards());

    copier.copy(copies, new Budget(budget.bytes() - rowBytes, budget.threads()), space, listener);
    for (Source input : inputs) {
      input.checkUnchanged();
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private boolean isFinished(Router.Destination destination) throws IOException {
    for (String file : destination.files()) {
      if (!folder.has(file)) {
        return false;
      }
    }
    return true;
  }

  /** Notes which rows to write, for one thread. */
  public final class Noter implements ChunkVisitor {
    private final ShuffleWriter writer = rows.writer();

    /** Messages for one input are gathered here, and posted when they fill a quarter of a page. */
    private final Bytes messages = new Bytes();

    private final int room = rows.pageRoom() / 4 - Words.LONGEST_VAR_LONG;
    private final ToIntFunction<@Nullable Slice> sharder = router.newSharder();
    private int[] written = {};
    private int address;
    private long previous = Long.MAX_VALUE;

    @Override
    public void visit(Chunk chunk) throws IOException {
      Integer input = addresses.get(chunk.source());
      if (input == null) {
        return;
      }
      written = written.length < chunk.count() ? Heap.ints(chunk.verdicts().length) : written;
      int count = Verdict.listWritten(chunk.verdicts(), 0, chunk.count(), duplicates, written);
      Slice key = new Slice();
      Slice text = new Slice();
      for (int i = 0; i < count; i++) {
        int shard = hasShards ? sharder.applyAsInt(chunk.key(written[i], key) ? key : null) : 0;
        note(input, copier.rowOf(chunk.records().text(written[i], text)), shard);
      }
    }

    /** Has a row of the input with this index written to a shard. */
    public void note(int input, long row, int shard) throws IOException {
      if (row > lastRow.get()
          && lastRow.accumulateAndGet(row | ROW_STEP, Math::max) >= Integer.MAX_VALUE) {
        throw new UrlOnceException(
            inputs.get(input).name()
                + ": it has over 2 billion rows, which are too many for one file");
      }
      if (input != address || row <= previous || messages.length() > room) {
        flush();
        address = input;
        messages.add(0);
        previous = -1;
      }
      messages.addVarLong(row - previous);
      previous = row;
      if (hasShards) {
        messages.addVarLong(shard);
      }
    }

    private void flush() throws IOException {
      if (messages.length() > 0) {
        writer.post(address, messages.array(), 0, messages.length());
        messages.clear();
      }
    }

    @Override
    public void finish() throws IOException {
      flush();
      writer.finish();
    }
  }

  private final class Rows implements RowCopier.Part {
    private final Source source;

    Rows(Source source) {
      this.source = source;
    }

    @Override
    public String name() {
      return source.name();
    }

    @Override
    public long size() {
      return source.size();
    }

    @Override
    public Layout layout() {
      return source.layout();
    }

    @Override
    public RandomFile open() throws IOException {
      return source.openRandom();
    }

    @Override
    public RowShards rows() throws IOException {
      RowShards wanted = new RowShards(router.shards());
      rows.peek(requireNonNull(addresses.get(source)), new Bytes())
          .forEach(
              messages -> {
                for (int row = -1; !messages.isEmpty(); ) {
                  int step = messages.takeVarInt();
                  row = step == 0 ? -1 : row + step;
                  if (step > 0) {
                    wanted.set(row, hasShards ? messages.takeVarInt() : 0);
                  }
                }
              });
      return wanted;
    }
  }
}
