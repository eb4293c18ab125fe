package org.urlonce.group;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.spill.Inbox;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Groups keys by scattering them into partitions, and resolving each in a table that compares
 * bytes.
 *
 * <p>When a partition's distinct keys outgrow the table, the keys that don't fit are scattered
 * again with another hash. Every round settles a table's worth, so even a useless hash gets to the
 * end, and one key repeated a billion times streams through a single entry.
 */
public final class Partitioner implements Grouper {
  /** Enough that a partition of a 5 GB input fits a core's cache. */
  private static final int MOST_PARTITIONS = 4096;

  /** The least that a run should hold of each partition, for reads of a fair size. */
  private static final int LEAST_STRETCH = 24 << 10;

  private final TempSpace space;
  private final Keep keep;
  private final Supplier<KeyHash> hashes;
  private final Listener listener;
  private final Scatter scatter;
  private final AtomicLong bytesResolved = new AtomicLong();

  public Partitioner(
      TempSpace space, Budget budget, Keep keep, Supplier<KeyHash> hashes, Listener listener) {
    this.space = space;
    this.keep = keep;
    this.hashes = hashes;
    this.listener = listener;
    this.scatter = newScatter(budget.perThread(), MOST_PARTITIONS);
  }

  @Override
  public KeySink intake() {
    return scatter.intake();
  }

  @Override
  public void drain(Budget budget, Supplier<? extends KeySink> sinks) throws IOException {
    Budget each = budget.forThreadsOf(4L * scatter.longestKey());
    Workers.run(each.threads(), () -> new Resolver(each.perThread(), sinks.get()).run());
  }

  @Override
  public void close() throws IOException {
    scatter.close();
  }

  private Scatter newScatter(int outboxBytes, long mostPartitions) {
    int partitions =
        Budget.clamp(Math.min(outboxBytes / LEAST_STRETCH, mostPartitions), 4, MOST_PARTITIONS);
    return new Scatter(space, outboxBytes, hashes.get(), partitions);
  }

  /** One thread's work. The scatters of what did not fit are its own, and form a stack. */
  private final class Resolver {
    private final int tableBytes;
    private final int outboxBytes;
    private final KeySink sink;
    private final TallyTable table;
    private final Bytes buffer = new Bytes();
    private final Deque<Scatter> leftOver = new ArrayDeque<>();
    private @Nullable KeySink overflow;

    Resolver(int bytes, KeySink sink) {
      this.outboxBytes = bytes / 5;
      this.tableBytes = bytes - outboxBytes;
      this.sink = sink;
      this.table = new TallyTable(tableBytes, hashes.get(), keep);
    }

    void run() throws IOException {
      Shuffle partitions = scatter.shuffle();
      for (Inbox partition; (partition = partitions.takeNext()) != null; ) {
        resolve(partition);
        while (!leftOver.isEmpty()) {
          resolveNextOf(leftOver.getFirst());
        }
        listener.progress(
            "comparing", bytesResolved.addAndGet(partition.bytes()), partitions.bytes());
      }
      sink.finish();
    }

    private void resolveNextOf(Scatter rest) throws IOException {
      resolve(requireNonNull(rest.shuffle().takeNext()));
      if (rest.shuffle().isEmpty()) {
        leftOver.remove(rest);
        rest.close();
      }
    }

    private void resolve(Inbox partition) throws IOException {
      KeySink intake =
          (key, tally, payload) -> {
            if (!table.add(key, tally)) {
              overflow(partition).accept(key, tally, payload);
            }
          };
      partition.read(buffer, messages -> Scatter.unpack(messages, intake));
      if (overflow != null) {
        overflow.finish();
        overflow = null;
      }
      table.drain(sink);
    }

    private KeySink overflow(Inbox partition) {
      if (overflow == null) {
        // A short key takes several times its bytes in the table.
        leftOver.push(newScatter(outboxBytes, 8 * partition.bytes() / tableBytes));
        overflow = leftOver.getFirst().intake();
      }
      return overflow;
    }
  }
}
