package org.urlonce.decide;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.ExcerptWriter;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Holds every distinct key in a table: one read, and no temporary file however long the input is.
 * If a verdict follows from the records before it, each record is written as soon as it is read. If
 * not, the table holds each key's survivor too, and those are written at the end.
 *
 * <p>When the memory is full, it hands each key and its tally to the next method.
 */
public final class MemoryMethod implements Deduplicator {
  /**
   * The most bytes that the tables grow by for each byte of a chunk, which is when its keys are
   * short and all new.
   */
  private static final int MOST_GROWTH = 10;

  /**
   * The part of the memory to use if survivors must be held. It is small, since survivors are
   * copied once more, and on a job with many keys a long attempt would be wasted.
   */
  private static final double SURVIVOR_SHARE = 0.3;

  private static final long MOST_SURVIVOR_BYTES = 48 << 20;

  private final Workspace work;
  private final Judge judge;
  private final long limit;
  private final ShardPipeline pipeline;
  private final Shard[] shards;

  /** Null if records are written as they come. */
  private final @Nullable Survivors survivors;

  /** The memory that is left, beyond what the chunks under way may still need. */
  private final AtomicLong room;

  public MemoryMethod(Workspace work) {
    Set<Need> needs = Need.of(work.job());
    int shardBits = ShardPipeline.shardBitsFor(work.budget().threads());
    long bytes = Math.min(capacity(needs, work.budget()), KeyTable.MOST_BYTES << shardBits);
    this.work = work;
    judge = new Judge(work.job().selection());
    limit = work.job().selection().limit();
    pipeline = new ShardPipeline(work.hashes().get(), shardBits);
    survivors = streams(needs) ? null : new Survivors(1 << shardBits);
    shards = new Shard[1 << shardBits];
    Arrays.setAll(shards, number -> new Shard(number, needs, bytes >> shardBits));
    // A tenth of the memory is set aside for the tables' open pages, and for slots while they are
    // copied.
    long underWay =
        (long) MOST_GROWTH * work.reader().limits().chunkBytes() * work.budget().threads();
    room = new AtomicLong(streams(needs) ? bytes - bytes / 10 - underWay : bytes);
  }

  /**
   * Whether this method can do a job. It cannot give a history the sorted keys that it needs, it
   * does not add up fields, and it can hold only one record of each key.
   */
  public static boolean serves(Set<Need> needs) {
    return Collections.disjoint(needs, EnumSet.of(Need.HISTORY, Need.SUMS))
        && (streams(needs) || Collections.disjoint(needs, EnumSet.of(Need.LIMIT, Need.DUPLICATES)));
  }

  /** Whether it writes each record as soon as it is read. */
  public static boolean streams(Set<Need> needs) {
    return Collections.disjoint(needs, EnumSet.of(Need.LAST, Need.RANK, Need.COUNTS, Need.ONLY));
  }

  /** Whether it has room for this many keys and their records, of these mean lengths. */
  public static boolean holds(
      Set<Need> needs, Budget budget, double keys, double keyBytes, double recordBytes) {
    double survivor = streams(needs) ? 0 : recordBytes + Survivors.BYTES_EACH + 6 * Long.BYTES;
    return keys * (keyBytes + KeyTable.BYTES_PER_KEY + survivor) < capacity(needs, budget);
  }

  @Override
  public Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = survivors == null ? delivery.start() : () -> chunk -> {};
    work.reader().stream(() -> room.get() > 0, () -> settler().then(outputs.get()));
    boolean isFull = work.reader().hasUnread();
    if (isFull || survivors != null) {
      drain(backlog.chunks(), isFull);
    }
    if (!isFull && survivors != null) {
      Supplier<ChunkVisitor> last = delivery.start();
      ChunkVisitor judging = this::judgeSurvivors;
      backlog.deliver(work.reader(), () -> judging.then(last.get()));
    }
    return isFull ? Optional.of(backlog) : Optional.empty();
  }

  private static long capacity(Set<Need> needs, Budget budget) {
    return streams(needs)
        ? budget.bytes()
        : Math.min(MOST_SURVIVOR_BYTES, budget.share(SURVIVOR_SHARE).bytes());
  }

  private ChunkVisitor settler() {
    ShardPipeline.Runner runner = pipeline.new Runner();
    return chunk -> {
      int keys =
          runner.run(
              chunk,
              judge.verdict(1, Tally.NO_KEY),
              (shard, records, hashes, from, to) ->
                  shards[shard].settle(chunk, records, hashes, from, to));
      if (survivors != null) {
        room.addAndGet(-survivors.begin(chunk, keys < chunk.count()));
      }
    };
  }

  /**
   * Stores the survivors as chunks. If another method takes over, the keys that have no survivor
   * held are stored first.
   */
  private void drain(ChunkIndex chunks, boolean handsOver) throws IOException {
    AtomicInteger next = new AtomicInteger();
    Workers.run(
        work.budget().threads(),
        () -> {
          ExcerptWriter keys = ExcerptWriter.ofKeys(chunks.new Store(0), work.reader().limits());
          for (int shard; (shard = next.getAndIncrement()) < shards.length; ) {
            shards[shard].drain(handsOver ? keys : null);
          }
          keys.flush();
        });
    if (survivors != null) {
      long held = capacity(Need.of(work.job()), work.budget()) - room.get();
      survivors.writeTo(chunks.new Store(handsOver ? 0 : held), work.reader().limits());
    }
  }

  private void judgeSurvivors(Chunk chunk) {
    for (int record = 0; record < chunk.count(); record++) {
      chunk.verdicts()[record] = judge.verdict(chunk.occurrences(record), chunk.marks(record));
    }
  }

  /**
   * The keys of one range of hashes, for the thread whose turn it is. A key's values in the table
   * are its tally, if the job needs one, followed by the index of its survivor, if survivors are
   * held.
   */
  private final class Shard {
    private final int number;
    private final KeyTable table;
    private final @Nullable Aggregate aggregate;
    private final Tally one = new Tally();

    Shard(int number, Set<Need> needs, long bytes) {
      boolean isBare = Collections.disjoint(needs, EnumSet.of(Need.LISTS, Need.LIMIT));
      this.number = number;
      this.aggregate =
          survivors != null
              ? Aggregate.of(Aggregate.Shape.of(work.job()))
              : isBare ? null : Aggregate.ofCountAndMarks();
      this.table =
          new KeyTable(
              aggregate == null ? 0 : aggregate.words() + (survivors == null ? 0 : 1), bytes);
    }

    void settle(Chunk chunk, int[] records, long[] hashes, int from, int to) {
      long[] verdicts = chunk.verdicts();
      long before = table.bytes();
      long held = 0;
      Slice key = new Slice();
      table.prefetch(hashes, from, to);
      for (int i = from; i < to; i++) {
        chunk.key(records[i], key);
        boolean known = table.find(hashes[i], key);
        if (!known) {
          table.add(hashes[i], key);
        }
        if (aggregate == null) {
          verdicts[records[i]] = known ? Verdict.DUPLICATE : Verdict.KEPT;
        } else {
          held += tally(aggregate, known, chunk, records[i]);
        }
      }
      if (table.bytes() + held > before) {
        room.addAndGet(before - table.bytes() - held);
      }
    }

    /**
     * Adds a record to the current key's tally. Returns the memory that holding the record takes.
     */
    private long tally(Aggregate state, boolean known, Chunk chunk, int record) {
      if (!known) {
        state.write(one.set(0, 0, 0), table.values(), table.valuesAt());
      }
      boolean wins = state.merge(one.of(chunk, record, 0), table.values(), table.valuesAt());
      Tally sum = state.last();
      if (survivors == null) {
        chunk.verdicts()[record] =
            sum.count <= limit ? judge.verdict(1, sum.marks) : Verdict.DUPLICATE;
        return 0;
      } else if (wins && sum.count == 1) {
        table.setValue(state.words(), survivors.nextPlace(number));
      }
      return wins ? survivors.hold(number, (int) table.value(state.words()), chunk, record) : 0;
    }

    /** Gives each tally to its survivor, or else to a writer of keys if there is one. */
    void drain(@Nullable ExcerptWriter keys) throws IOException {
      table.forEach(
          key -> {
            Tally tally =
                aggregate == null
                    ? one.set(0, 1, 0)
                    : aggregate.read(table.values(), table.valuesAt());
            if (tally.count > 0 && survivors != null) {
              survivors.finish(number, (int) table.value(requireNonNull(aggregate).words()), tally);
            } else if (keys != null) {
              keys.add(key, 0, tally.count, tally.marks | (tally.count > 0 ? Tally.SETTLED : 0));
            }
          });
    }
  }
}
