package org.urlonce.group;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Groups keys by scattering them into partitions, and resolving each in a table that compares
 * bytes.
 *
 * <p>When a partition's distinct keys outgrow the table, the keys that don't fit are scattered
 * again with another hash. Every round finishes as many keys as the table holds, so the work ends
 * even with a useless hash, and one key repeated a billion times streams through a single entry.
 */
public final class Partitioner implements Grouper {
  /**
   * With this many, a partition of a 5 GB input about fits a core's cache. With more, scattering is
   * slower.
   */
  private static final int MOST_PARTITIONS = 2048;

  /** The least that a spill should hold of each partition, for reads of a fair size. */
  private static final int LEAST_FRAME = 16 << 10;

  /** The part of the memory for the scattered keys. It is still in use while they are drained. */
  private static final double POOL_SHARE = 0.4;

  private final PagePool pool;
  private final long poolBytes;
  private final int mostPartitions;
  private final int combinerBytes;
  private final Aggregate.Shape shape;
  private final Supplier<KeyHash> hashes;
  private final Listener listener;
  private final Scatter scatter;

  public Partitioner(
      TempSpace space,
      Budget budget,
      Aggregate.Shape shape,
      Supplier<KeyHash> hashes,
      Listener listener) {
    this.pool = new PagePool(space, budget.share(POOL_SHARE));
    this.poolBytes = budget.share(POOL_SHARE).bytes();
    this.mostPartitions =
        Budget.clamp(budget.share(POOL_SHARE).perThread() / LEAST_FRAME, 4, MOST_PARTITIONS);
    this.combinerBytes = Math.min(Combiner.MOST_BYTES, budget.share(0.15).perThread());
    this.shape = shape;
    this.hashes = hashes;
    this.listener = listener;
    this.scatter = new Scatter(pool, hashes.get(), mostPartitions);
  }

  @Override
  public KeySink intake() {
    return new Combiner(scatter.intake(), combinerBytes, hashes.get(), shape);
  }

  @Override
  public void drain(Budget budget, Supplier<? extends KeySink> sinks) throws IOException {
    Budget tables =
        new Budget(budget.bytes() - poolBytes, budget.threads())
            .forThreadsOf(4L * scatter.longestKey());
    Shuffle partitions = scatter.shuffle();
    int[] order = partitions.largestFirst();
    long total = Arrays.stream(order).mapToLong(partitions::bytes).sum();

    AtomicLong done = new AtomicLong();
    Workers.share(
        tables.threads(),
        order.length,
        claims -> {
          Resolver resolver = new Resolver(tables.perThread(), sinks.get());
          claims.forEach(
              i -> {
                long bytes = partitions.bytes(order[i]);
                resolver.resolveAll(partitions, order[i]);
                listener.progress(ChunkReader.COMPARING, done.addAndGet(bytes), total);
              });
          resolver.sink.finish();
        });
  }

  @Override
  public void close() throws IOException {
    scatter.close();
  }

  /**
   * One thread's work. Keys that did not fit its table go to scatters of its own, which form a
   * stack.
   */
  private final class Resolver {
    private final int tableBytes;
    private final KeySink sink;
    private final TallyTable table;
    private final Bytes buffer = new Bytes();
    private final Deque<Scatter> leftOver = new ArrayDeque<>();
    private @Nullable KeySink overflow;

    Resolver(int tableBytes, KeySink sink) {
      this.tableBytes = tableBytes;
      this.sink = sink;
      this.table = new TallyTable(tableBytes, hashes.get(), shape);
    }

    void resolveAll(Shuffle partitions, int partition) throws IOException {
      resolve(partitions, partition);
      while (!leftOver.isEmpty()) {
        Shuffle rest = leftOver.getFirst().shuffle();
        int[] addresses = rest.largestFirst();
        if (addresses.length == 0) {
          leftOver.pop().close();
        } else {
          resolve(rest, addresses[0]);
        }
      }
    }

    private void resolve(Shuffle partitions, int partition) throws IOException {
      Workers.checkInterrupt();
      long bytes = partitions.bytes(partition);
      KeySink intake =
          (key, tally, payload) -> {
            if (!table.add(key, tally)) {
              overflow(bytes).accept(key, tally, payload);
            }
          };
      Slice messages = new Slice();
      for (ShuffleReader reader = partitions.take(partition, buffer); reader.next(messages); ) {
        Scatter.unpack(messages, intake);
      }
      if (overflow != null) {
        overflow.finish();
        overflow = null;
      }
      table.drain(sink);
    }

    private KeySink overflow(long partitionBytes) {
      if (overflow == null) {
        // A short key takes several times its bytes in the table.
        leftOver.push(
            new Scatter(
                pool,
                hashes.get(),
                Budget.clamp(8 * partitionBytes / tableBytes, 4, mostPartitions)));
        overflow = leftOver.getFirst().intake();
      }
      return overflow;
    }
  }
}
