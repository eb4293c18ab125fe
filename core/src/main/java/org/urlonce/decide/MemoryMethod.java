package org.urlonce.decide;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.TableReader;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.CountedWriter;
import org.urlonce.settings.JobSettings;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Holds every distinct key in one table: one read, and no temporary file however long the input is.
 * If a verdict follows from the records before it, each record is written as soon as it is read. If
 * not, the {@link Survivors} are written at the end.
 *
 * <p>All threads look their keys up at once, with no lock. A chunk adds keys only in its turn, so a
 * key that it finds before then is from an earlier chunk. If first occurrences survive, that makes
 * the record a duplicate, and only the other records wait for the turn.
 *
 * <p>When the memory is full, it hands each key and its tally to the next method.
 */
public final class MemoryMethod implements Deduplicator {
  /**
   * Where more than this share of the records are new, or become survivors, the sieve is quicker.
   */
  public static final double MANY_NEW = 0.2;

  /**
   * With so many survivors, it hands over early: at this share of the memory, or at so many bytes.
   */
  private static final double TRIAL_SHARE = 0.3;

  private static final long TRIAL_BYTES = 48 << 20;

  /** Distinct keys take at least this many bytes of text each, apart from a few. */
  private static final int SHORTEST_RECORD = 4;

  /** One part in this many of the memory is for the table's next page, or for a huge key. */
  private static final int SPARE_SHARE = 12;

  private final Workspace work;
  private final VerdictRule rule;
  private final long limit;
  private final KeyHash hash;
  private final KeyTable table;
  private final Turnstile order = new Turnstile();

  /** Guards the tallies, which are also counted outside the turn. */
  private final Lock counting = new ReentrantLock();

  /** Lays out the tally that a key has in the table. It is null if the job needs none. */
  private final @Nullable Aggregate tallies;

  /** Null if records are written as they come. */
  private final @Nullable Survivors survivors;

  private volatile boolean hasRoom;

  public MemoryMethod(Workspace work) {
    Set<Need> needs = Need.of(work.job());
    this.work = work;
    rule = new VerdictRule(work.job().selection());
    limit = work.job().selection().limit();
    hash = work.hashes().get();
    tallies = talliesFor(work.job());
    table = new KeyTable(tallies == null ? 0 : tallies.words(), work.budget().bytes());
    survivors = streams(needs) ? null : new Survivors(work, table, requireNonNull(tallies));
    checkRoom();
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

  /**
   * Whether it has room for this many keys and their records, of these mean lengths, if such a
   * share of the records have a new key.
   */
  public static boolean holds(
      Workspace work, double newShare, double keys, double keyBytes, double recordBytes) {
    Set<Need> needs = Need.of(work.job());
    double survivor = streams(needs) ? 0 : Survivors.bytesEach(work.job(), keyBytes, recordBytes);
    return keys * (keyBytes + KeyTable.BYTES_PER_KEY + survivor)
        < capacity(work, streams(needs), needs.contains(Need.LAST) ? 1 : newShare);
  }

  @Override
  public Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = survivors == null ? delivery.start() : () -> chunk -> {};
    work.reader().stream(() -> hasRoom, () -> new Settler().before(outputs.get()));
    if (work.reader().hasUnread()) {
      handOver(chunks);
      return Optional.of(chunks);
    } else if (survivors != null) {
      long free = work.budget().bytes() - table.bytes() - survivors.bytes();
      survivors.writeTo(chunks.new Store(Math.max(0, free)));
      Supplier<ChunkVisitor> last = delivery.start();
      ChunkVisitor judging = this::judgeSurvivors;
      work.reader().replayInputs(chunks, () -> judging.then(last.get()));
    }
    return Optional.empty();
  }

  private static @Nullable Aggregate talliesFor(JobSettings job) {
    Set<Need> needs = Need.of(job);
    if (!streams(needs)) {
      return Aggregate.of(Aggregate.Shape.of(job));
    }
    return Collections.disjoint(needs, EnumSet.of(Need.LISTS, Need.LIMIT))
        ? null
        : Aggregate.ofCountAndMarks();
  }

  /** The memory to use, if such a share of the records become survivors. */
  private static long capacity(Workspace work, boolean streams, double survivingShare) {
    return streams || survivingShare < MANY_NEW
        ? work.budget().bytes()
        : Math.min(TRIAL_BYTES, work.budget().share(TRIAL_SHARE).bytes());
  }

  /** There must be room for the chunks that are under way, even if their keys are short and new. */
  private void checkRoom() {
    long text = (long) work.reader().limits().chunkBytes() * work.budget().threads();
    long keys = text / SHORTEST_RECORD;
    long underWay = text + (tallies == null ? 0 : keys * tallies.words() * Long.BYTES);
    long held = survivors == null ? 0 : survivors.bytes() + text + keys * Survivors.HEAD_BYTES;
    long memory = work.budget().bytes();
    hasRoom =
        table.hasRoomFor(keys, memory - memory / SPARE_SHARE - underWay - held)
            && (survivors == null
                || table.bytes() + survivors.bytes() < capacity(work, false, survivors.share()));
  }

  /** Stores the keys that have no survivor held, and then the survivors. */
  private void handOver(ChunkIndex chunks) throws IOException {
    Workers.share(
        work.budget().threads(),
        table.pages(),
        claims -> {
          CountedWriter keys =
              CountedWriter.ofEarlierKeys(chunks.new Store(0), work.reader().limits());
          Aggregate own = talliesFor(work.job());
          Tally written = new Tally().set(0, 1, 0);
          KeyTable.Visitor adder =
              (key, valuesAt) -> {
                Tally tally = own == null ? written : own.read(key.array, valuesAt);
                if (tally.count == 0 || survivors == null) {
                  keys.add(
                      key, 0, tally.count, tally.marks | (tally.count > 0 ? Marks.SETTLED : 0));
                }
              };
          claims.forEach(page -> table.forEachIn(page, adder));
          keys.flush();
        });
    if (survivors != null) {
      survivors.writeTo(chunks.new Store(0));
    }
  }

  private void judgeSurvivors(Chunk chunk) {
    for (int record = 0; record < chunk.count(); record++) {
      chunk.verdicts()[record] = rule.verdict(chunk.occurrences(record), chunk.marks(record));
    }
  }

  /** One thread's work. */
  private final class Settler implements ChunkVisitor {
    private final ChunkHashes hashes = new ChunkHashes(hash);
    private final TableReader reader = new TableReader(table);
    private final Slice key = new Slice();
    private final Tally one = new Tally();

    /** For each of the chunk's keys, its entry in the table, or 0 as long as that is not known. */
    private long[] entries = {};

    /** The indexes of the keys that wait for the turn. */
    private int[] waiting = {};

    private int waitingCount;
    private final int[] misses = new int[KeyTable.GROUP];

    /** The hashes or entries to prefetch. */
    private final long[] group = new long[KeyTable.GROUP];

    private Runnable growth = () -> {};

    /**
     * The table grows once the chunk is written, since no other chunk waits for this thread then.
     */
    ChunkVisitor before(ChunkVisitor output) {
      return then(output).then(chunk -> growth.run());
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      hashes.fillAndHoldKeys(chunk);
      lookUp(chunk);
      boolean hasKeyless = hashes.count() < chunk.count();
      long[] verdicts = chunk.verdicts();
      Arrays.fill(
          verdicts,
          0,
          chunk.count(),
          hasKeyless ? rule.verdict(1, Marks.NO_KEY) : Verdict.DUPLICATE);
      for (int i = 0; hasKeyless && i < hashes.count(); i++) {
        verdicts[hashes.record(i)] = Verdict.DUPLICATE;
      }
      order.inTurn(chunk.ticket(), () -> settle(chunk));
      key.clear();
      hashes.releaseKeys();
    }

    private void lookUp(Chunk chunk) {
      if (entries.length < hashes.count()) {
        entries = Heap.longs(hashes.hashes().length);
        waiting = Heap.ints(entries.length);
      }
      waitingCount = 0;
      boolean countsLosers = mayCountLosers(chunk);
      for (int from = 0; from < hashes.count(); from += KeyTable.GROUP) {
        int to = Math.min(hashes.count(), from + KeyTable.GROUP);
        reader.find(hashes, from, to, entries);
        if (countsLosers && counting.tryLock()) {
          try {
            countLosers(from, to);
          } finally {
            counting.unlock();
          }
        } else {
          leaveToTurn(from, to);
        }
      }
    }

    /**
     * Counts the keys that were just found, while their entries are in the cache. If another thread
     * is counting, they wait for the turn, so no thread ever waits for this.
     */
    private void countLosers(int from, int to) {
      for (int i = from; i < to; i++) {
        long entry = entries[i];
        if (entry != 0
            && Aggregate.countLoser(reader.values(entry), reader.valuesAt(entry), limit)) {
          entries[i] = 0;
        } else {
          waiting[waitingCount++] = i;
        }
      }
    }

    /** With no tallies, a key that was found needs no more work. */
    private void leaveToTurn(int from, int to) {
      int count = waitingCount;
      for (int i = from; i < to; i++) {
        waiting[count] = i;
        count += entries[i] == 0 || tallies != null ? 1 : 0;
      }
      waitingCount = count;
    }

    private void settle(Chunk chunk) {
      for (int from = 0; from < waitingCount; from += KeyTable.GROUP) {
        int to = Math.min(waitingCount, from + KeyTable.GROUP);
        addMisses(chunk, from, to);
        if (tallies != null) {
          counting.lock();
          try {
            count(chunk, tallies, from, to);
          } finally {
            counting.unlock();
          }
        }
      }
      table.publish();
      if (survivors != null) {
        survivors.add(chunk, hashes, entries);
      }
      checkRoom();
      growth = hasRoom ? table.growAhead() : () -> {};
    }

    /** Gives an entry to each of some waiting keys that has none. */
    private void addMisses(Chunk chunk, int from, int to) {
      int count = 0;
      for (int i = from; i < to; i++) {
        misses[count] = waiting[i];
        group[count] = hashes.hash(waiting[i]);
        count += entries[waiting[i]] == 0 ? 1 : 0;
      }
      table.prefetch(group, 0, count);
      long[] verdicts = chunk.verdicts();
      for (int miss = 0; miss < count; miss++) {
        int index = misses[miss];
        if (!table.find(group[miss], keyOf(chunk, index))) {
          table.add(group[miss], key);
          verdicts[hashes.record(index)] = Verdict.KEPT;
        }
        entries[index] = table.entry();
      }
    }

    /**
     * Adds some waiting records to their keys' tallies. Afterwards only a record that has become
     * its key's survivor keeps its entry.
     */
    private void count(Chunk chunk, Aggregate state, int from, int to) {
      for (int i = from; i < to; i++) {
        group[i - from] = entries[waiting[i]];
      }
      table.prefetchValues(group, 0, to - from);
      boolean countsLosers = mayCountLosers(chunk);
      long[] verdicts = chunk.verdicts();
      for (int i = from; i < to; i++) {
        int index = waiting[i];
        table.select(entries[index]);
        if (countsLosers && Aggregate.countLoser(table.values(), table.valuesAt(), limit)) {
          entries[index] = 0;
          continue;
        }
        int record = hashes.record(index);
        boolean wins = state.merge(one.of(chunk, record, 0), table.values(), table.valuesAt());
        entries[index] = wins ? entries[index] : 0;
        Tally sum = state.last();
        verdicts[record] = sum.count <= limit ? rule.verdict(1, sum.marks) : Verdict.DUPLICATE;
      }
    }

    private boolean mayCountLosers(Chunk chunk) {
      return tallies != null && tallies.onlyCountsLosers() && chunk.source().isMain();
    }

    private Slice keyOf(Chunk chunk, int index) {
      chunk.key(hashes.record(index), key);
      return key;
    }
  }
}
