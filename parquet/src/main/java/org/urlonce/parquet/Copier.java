package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.columns.ColumnFormat;
import org.urlonce.format.columns.Columns;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Copies rows on all threads. Each thread claims one column chunk at a time, and copies it into
 * pages that wait. Whoever ends the oldest step writes all steps that are ready, in their order.
 */
final class Copier implements Closeable {
  /**
   * So many steps may wait for each thread, so that one long column does not hold up the others.
   */
  private static final int AHEAD = 32;

  private final Iterator<ColumnFormat.Copy> outputs;
  private final Budget budget;
  private final TempSpace space;
  private final Listener listener;
  private final Ledger memory;
  private final Helpers helpers = new Helpers();
  private final long totalBytes;

  /**
   * The steps not yet claimed. Its lock also guards the fields below it, up to {@link #claimed}.
   */
  private final Deque<Step> planned = new ArrayDeque<>();

  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
  private Iterator<ColumnFormat.Part> parts = Collections.emptyIterator();
  private ColumnFormat.@Nullable Copy current;
  private List<Column> targets = List.of();
  private long claimed;

  private final Map<Long, IORunnable> ready = new HashMap<>();
  private final Turnstile written = new Turnstile();
  private boolean isWriting;
  private long nextToWrite;
  private @Nullable ParquetOutput output;
  private long bytesDone;

  /** Work that is done beside other steps, and gives the work that must be done in order. */
  private interface Step extends IOSupplier<IORunnable> {}

  private record Claim(long ticket, Step step) {}

  Copier(List<ColumnFormat.Copy> files, Budget budget, TempSpace space, Listener listener) {
    this.outputs = files.iterator();
    this.budget = budget;
    this.space = space;
    this.listener = listener;
    this.memory = new Ledger(budget.bytes());
    this.totalBytes =
        files.stream()
            .flatMap(file -> file.parts().stream())
            .mapToLong(ColumnFormat.Part::size)
            .sum();
  }

  void run() throws IOException {
    Workers.run(budget.threads(), () -> helpers.workThenHelp(this::takeSteps));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(open.toArray(new Closeable[0]));
  }

  private void takeSteps() throws IOException {
    for (Claim claim; (claim = claim()) != null; ) {
      written.await(claim.ticket() - (long) AHEAD * budget.threads());
      hand(claim.ticket(), claim.step().get());
    }
  }

  private @Nullable Claim claim() throws IOException {
    synchronized (planned) {
      while (planned.isEmpty() && (parts.hasNext() || outputs.hasNext())) {
        boolean begins = !parts.hasNext();
        current = begins ? outputs.next() : requireNonNull(current);
        parts = begins ? current.parts().iterator() : parts;
        if (parts.hasNext()) {
          plan(parts.next(), current, begins);
        }
      }
      return planned.isEmpty() ? null : new Claim(claimed++, planned.pop());
    }
  }

  /** Plans the steps of one input file, which may be the first of an output. */
  private void plan(ColumnFormat.Part part, ColumnFormat.Copy copy, boolean begins)
      throws IOException {
    RandomFile bytes = track(part.open());
    BitSet rows = part.rows();
    ParquetFile file;
    try {
      file = open(bytes);
      boolean isWhole = copy.parts().size() == 1 && rows.cardinality() == file.footer().num_rows;
      if (!isWhole && !copy.dropsIndex()) {
        file.metadata().checkIndex();
      }
      if (begins) {
        begin(copy, file, isWhole);
      }
    } catch (IOException e) {
      throw UrlOnceException.about(part.name(), e);
    }
    int start = 0;
    for (int group = 0; group < file.footer().row_groups.size() && start < rows.length(); group++) {
      int end =
          (int) Math.min(Integer.MAX_VALUE, start + file.footer().row_groups.get(group).num_rows);
      BitSet wanted = rows.get(start, end);
      for (int column = 0; column < file.columns().size() && !wanted.isEmpty(); column++) {
        plan(new ChunkCopy(part.name(), file, group, column, targets.get(column), wanted));
      }
      start = end;
    }
    inOrder(() -> release(bytes));
    if (!parts.hasNext()) {
      inOrder(this::finishOutput);
    }
  }

  /**
   * An output takes after the first part that has just its schema, since metadata may tell that
   * again.
   *
   * @param isWhole whether it has all rows of its first part, and no others
   */
  private void begin(ColumnFormat.Copy copy, ParquetFile first, boolean isWhole)
      throws IOException {
    Optional<ColumnFormat.Part> like =
        copy.parts().stream().filter(part -> part.schema().equals(copy.schema())).findFirst();
    ParquetFile model = first;
    if (like.isPresent() && !like.get().equals(copy.parts().get(0))) {
      try (RandomFile bytes = like.get().open()) {
        model = open(bytes);
      }
    }
    List<SchemaElement> schema = model.footer().schema;
    Schemas.widen(schema, copy.schema());
    List<KeyValue> metadata =
        isWhole ? model.footer().key_value_metadata : model.metadata().mended(like.isEmpty());
    targets = Column.all(schema);
    int columns = targets.size();
    inOrder(
        () ->
            output =
                track(new ParquetOutput(copy.output().get(), schema, columns, metadata, space)));
  }

  private ParquetFile open(RandomFile bytes) throws IOException {
    return ParquetFile.open(bytes, new Ledger(budget.bytes()).lease());
  }

  private void plan(ChunkCopy copy) {
    planned.add(
        () -> {
          PageSink pages = copy.run(memory, space, helpers);
          return () -> {
            requireNonNull(output).add(copy, pages);
            pages.close();
            bytesDone += copy.file().chunk(copy.group(), copy.column()).total_compressed_size;
            listener.progress(Columns.COPYING, bytesDone, totalBytes);
          };
        });
  }

  private void inOrder(IORunnable work) {
    planned.add(() -> work);
  }

  private void finishOutput() throws IOException {
    ParquetOutput whole = requireNonNull(output);
    try {
      whole.finish();
    } catch (IOException | UncheckedIOException e) {
      throw ParquetFile.damaged(e);
    }
    release(whole);
  }

  /** Hands in a step's result, and writes what is ready unless another thread is doing that. */
  private void hand(long ticket, IORunnable write) throws IOException {
    synchronized (ready) {
      ready.put(ticket, write);
      if (isWriting) {
        return;
      }
      isWriting = true;
    }
    for (IORunnable next; (next = takeReady()) != null; written.pass(nextToWrite++)) {
      next.run();
    }
  }

  private @Nullable IORunnable takeReady() {
    synchronized (ready) {
      IORunnable next = ready.remove(nextToWrite);
      isWriting = next != null;
      return next;
    }
  }

  private <T extends Closeable> T track(T resource) {
    open.add(resource);
    return resource;
  }

  private void release(Closeable resource) throws IOException {
    open.remove(resource);
    resource.close();
  }
}
