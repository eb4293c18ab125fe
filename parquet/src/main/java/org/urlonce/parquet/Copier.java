package org.urlonce.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.RowCopier;
import org.urlonce.format.RowShards;
import org.urlonce.format.columns.Columns;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Plans the copy of rows as steps, one for each column chunk. A chunk is read once for as many
 * outputs as the memory holds.
 */
final class Copier implements Closeable {
  /** The memory that an open output takes, beside the buffers in which its pages are made. */
  private static final int OUTPUT_BYTES = 160 << 10;

  private final Iterator<Pass> passes;
  private final Budget budget;
  private final TempSpace space;
  private final Listener listener;
  private final OrderedExecutor executor;
  private final long totalBytes;
  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
  private final Deque<OrderedExecutor.Step> planned = new ArrayDeque<>();
  private @Nullable Pass current;
  private long bytesDone;

  Copier(List<RowCopier.Copy> copies, Budget budget, TempSpace space, Listener listener) {
    this.budget = budget;
    this.space = space;
    this.listener = listener;
    this.executor = new OrderedExecutor(budget);
    List<Pass> all = new ArrayList<>();
    for (RowCopier.Copy copy : copies) {
      int count = copy.outputs().size();
      int atOnce =
          Budget.clamp(
              budget.bytes() / 4 / (ChunkCopy.writerBytes(copy.shards()) + OUTPUT_BYTES), 1, count);
      for (int first = 0; first < count; first += atOnce) {
        all.add(new Pass(copy, first, Math.min(atOnce, count - first)));
      }
    }
    this.passes = all.iterator();
    this.totalBytes =
        all.stream()
            .flatMap(pass -> pass.copy.parts().stream())
            .mapToLong(RowCopier.Part::size)
            .sum();
  }

  void run() throws IOException {
    executor.run(this::nextStep);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(open.toArray(new Closeable[0]));
  }

  private OrderedExecutor.@Nullable Step nextStep() throws IOException {
    while (planned.isEmpty()) {
      if (current != null && current.parts.hasNext()) {
        current.planPart();
      } else if (passes.hasNext()) {
        current = passes.next();
      } else {
        return null;
      }
    }
    return planned.pop();
  }

  private ParquetFile open(RandomFile bytes) throws IOException {
    return ParquetFile.open(bytes, budget.bytes());
  }

  private void inOrder(IORunnable work) {
    planned.add(
        turn -> {
          turn.start(0, 0);
          return work;
        });
  }

  private <T extends Closeable> T track(T resource) {
    open.add(resource);
    return resource;
  }

  private void release(Closeable resource) throws IOException {
    open.remove(resource);
    resource.close();
  }

  /** One read of a copy's inputs, for some of its outputs. */
  private final class Pass {
    private final RowCopier.Copy copy;
    private final Columns joined;
    private final Iterator<RowCopier.Part> parts;
    private final int firstShard;
    private final int shards;
    private final List<ParquetOutput> outputs = new ArrayList<>();
    private List<Column> targets = List.of();

    Pass(RowCopier.Copy copy, int firstShard, int shards) {
      this.copy = copy;
      this.joined = (Columns) copy.layout();
      this.parts = copy.parts().iterator();
      this.firstShard = firstShard;
      this.shards = shards;
    }

    void planPart() throws IOException {
      RowCopier.Part part = parts.next();
      RandomFile bytes = track(part.open());
      RowShards rows = part.rows();
      try {
        plan(part, open(bytes), rows);
      } catch (IOException e) {
        throw UrlOnceException.about(part.name(), e);
      }
      inOrder(() -> release(bytes));
      if (!parts.hasNext()) {
        inOrder(this::finish);
      }
    }

    /**
     * Plans the steps for one input. If the file is copied byte for byte, its pages are still read,
     * but only to check them.
     */
    private void plan(RowCopier.Part part, ParquetFile file, RowShards rows) throws IOException {
      List<GroupRows> groups = new ArrayList<>();
      long start = 0;
      for (RowGroup group : file.footer().row_groups) {
        groups.add(GroupRows.of(rows, start, group.num_rows, firstShard, shards));
        start += group.num_rows;
      }
      boolean isWhole =
          copy.parts().size() == 1
              && copy.shards() == 1
              && groups.stream().mapToLong(GroupRows::total).sum() == start;
      boolean isVerbatim = isWhole && copy.copiesBytes();
      if (!isWhole && !joined.dropsIndex()) {
        file.metadata().checkIndex();
      }
      if (isVerbatim) {
        targets = file.columns();
      } else if (targets.isEmpty()) {
        begin(file, isWhole);
      }
      for (int group = 0; group < groups.size(); group++) {
        for (int column = 0; column < targets.size() && groups.get(group).total() > 0; column++) {
          plan(
              new ChunkCopy(
                  part.name(),
                  file,
                  group,
                  column,
                  targets.get(column),
                  isVerbatim ? GroupRows.NONE : groups.get(group),
                  copy.shards()));
        }
      }
      if (isVerbatim) {
        inOrder(
            () -> {
              try (OutputStream out = copy.outputs().get(0).get()) {
                IOUtils.copy(file.file().stream(0, part.size()), out, OUTPUT_BYTES);
              }
              copy.whenWhole().accept(0);
            });
      }
    }

    private void plan(ChunkCopy chunk) {
      planned.add(
          turn -> {
            List<@Nullable PageSink> sinks =
                chunk.run(turn, executor, space, shard -> outputs.get(shard).stream());
            return () -> {
              for (int shard = 0; shard < sinks.size(); shard++) {
                try (PageSink pages = sinks.get(shard)) {
                  if (pages != null) {
                    outputs.get(shard).add(chunk, chunk.rows().counts()[shard], pages);
                  }
                }
              }
              bytesDone += chunk.file().chunk(chunk.group(), chunk.column()).total_compressed_size;
              listener.progress(RowCopier.COPYING, bytesDone, totalBytes);
            };
          });
    }

    /**
     * Plans the step that opens the outputs. They get the schema and metadata of the first input
     * whose schema equals the joined one, if there is such an input, because metadata may repeat
     * the schema.
     *
     * @param isWhole whether the output gets all rows of the first input, and no other rows
     */
    private void begin(ParquetFile first, boolean isWhole) throws IOException {
      Optional<RowCopier.Part> like =
          copy.parts().stream()
              .filter(part -> ((Columns) part.layout()).schema().equals(joined.schema()))
              .findFirst();
      ParquetFile model = first;
      if (like.isPresent() && !like.get().equals(copy.parts().get(0))) {
        try (RandomFile bytes = like.get().open()) {
          model = open(bytes);
        }
      }
      List<SchemaElement> schema = model.footer().schema;
      Schemas.widen(schema, joined.schema());
      List<KeyValue> metadata =
          isWhole ? model.footer().key_value_metadata : model.metadata().mended(like.isEmpty());
      targets = Column.all(schema);
      inOrder(
          () -> {
            for (IOSupplier<OutputStream> file :
                copy.outputs().subList(firstShard, firstShard + shards)) {
              outputs.add(
                  track(new ParquetOutput(file.get(), schema, targets.size(), metadata, space)));
            }
          });
    }

    private void finish() throws IOException {
      for (int shard = 0; shard < outputs.size(); shard++) {
        ParquetOutput output = outputs.get(shard);
        try {
          output.finish();
        } catch (IOException | UncheckedIOException e) {
          throw ParquetFile.damaged(e);
        }
        release(output);
        copy.whenWhole().accept(firstShard + shard);
      }
      outputs.clear();
    }
  }
}
