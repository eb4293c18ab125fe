package org.urlonce.decide;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Excerpt;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.ExcerptWriter;
import org.urlonce.read.Source;
import org.urlonce.work.Budget;
import org.urlonce.work.Turnstile;

/**
 * Counts a few distinct keys in memory, each with the record that survives so far: one pass, and no
 * temporary file however long the input is. Each thread has its own table.
 *
 * <p>At the end, or when the memory is full, the survivors become a short input that stands for all
 * that was read. For the next method, a key's other occurrences are added to it as bare keys, on
 * the side of the survivor where they cannot win.
 */
public final class CountingMethod implements Deduplicator {
  /** The duplicates are gone by the end, and a history needs sorted keys. */
  public static final Set<Need> SERVES =
      Set.of(Need.LAST, Need.RANK, Need.COUNTS, Need.ONLY, Need.LISTS, Need.SORTED);

  /** The objects for one key, and its part of the maps that join the tables. */
  public static final int BYTES_PER_KEY = 400;

  /** The survivors are copied once more, and a long try would be wasted on a job with many keys. */
  public static final double SHARE = 0.3;

  private static final long MOST_BYTES = 48 << 20;

  private final Workspace work;
  private final Keep keep;
  private final Judge judge;
  private final long capacity;
  private final AtomicLong used = new AtomicLong();
  private final Map<ByteBuffer, Survivor> byKey = new HashMap<>();
  private final List<Survivor> survivors = new ArrayList<>();
  private final Map<Source, Integer> inputs = new ConcurrentHashMap<>();

  /** A key, or nothing for a record with none, and its surviving record as an {@link Excerpt}. */
  private static final class Survivor {
    final byte @Nullable [] key;
    final Tally tally = new Tally();
    final Bytes record = new Bytes();
    @Nullable Source source;

    Survivor(byte @Nullable [] key) {
      this.key = key;
    }
  }

  public CountingMethod(Workspace work) {
    this.work = work;
    this.keep = work.job().selection().keep();
    this.judge = new Judge(work.job().selection());
    this.capacity = capacity(work.budget());
  }

  /** The memory that the tables may fill. */
  public static long capacity(Budget budget) {
    return Math.min(MOST_BYTES, (long) (budget.bytes() * SHARE));
  }

  @Override
  public Optional<Backlog> run(Backlog backlog, Delivery delivery) throws IOException {
    work.reader().stream(() -> used.get() < capacity, Counter::new);
    boolean handsOver = work.reader().hasUnread();
    ChunkIndex.Store store = backlog.chunks().new Store(handsOver ? 0 : used.get());
    if (handsOver) {
      carryMarks(store);
    }
    survivors.removeIf(survivor -> survivor.tally.count == 0);
    survivors.sort(Comparator.comparingLong(survivor -> survivor.tally.position));
    storeSurvivors(store, handsOver);
    if (handsOver) {
      return Optional.of(backlog);
    }
    Supplier<ChunkVisitor> outputs = delivery.start();
    Turnstile order = new Turnstile();
    Iterator<Survivor> next = survivors.iterator();
    ChunkVisitor judging =
        chunk ->
            order.inTurn(
                chunk.ticket(),
                () ->
                    IntStream.range(0, chunk.count())
                        .forEach(
                            record -> chunk.verdicts()[record] = judge.verdict(next.next().tally)));
    backlog.deliver(work.reader(), () -> judging.then(outputs.get()));
    return Optional.empty();
  }

  private void carryMarks(ChunkIndex.Store store) throws IOException {
    for (long mark = 1; mark != 0; mark <<= 1) {
      ExcerptWriter list = ExcerptWriter.ofList(store, mark, work.reader().limits());
      for (Survivor survivor : survivors) {
        if (survivor.key != null && (survivor.tally.marks & mark) != 0) {
          list.add(Slice.of(survivor.key));
        }
      }
      list.flush();
    }
  }

  /** Each input gets a chunk, if only an empty one, since it may have an output of its own. */
  private void storeSurvivors(ChunkIndex.Store store, boolean withOthers) throws IOException {
    Map<Source, List<Survivor>> bySource =
        survivors.stream()
            .collect(Collectors.groupingBy(survivor -> requireNonNull(survivor.source)));
    for (Source source :
        inputs.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .toList()) {
      List<Survivor> own = bySource.getOrDefault(source, List.of());
      store.add(source, ChunkIndex.Kind.RECORDS, new Bytes());
      storeOthers(withOthers && keep.rank() == Keep.Rank.LAST ? own : List.of(), source, store);
      ExcerptWriter records =
          new ExcerptWriter(store, source, ChunkIndex.Kind.RECORDS, work.reader().limits());
      for (Survivor survivor : own) {
        records.add(new Slice().set(survivor.record));
      }
      records.flush();
      storeOthers(withOthers && keep.rank() != Keep.Rank.LAST ? own : List.of(), source, store);
    }
  }

  /**
   * Stores a key once for each occurrence besides the survivor. Without {@code -c} it only matters
   * whether a key is repeated, so one is enough.
   */
  private void storeOthers(List<Survivor> own, Source source, ChunkIndex.Store store)
      throws IOException {
    long most = Need.of(work.job()).contains(Need.COUNTS) ? Long.MAX_VALUE : 2;
    ExcerptWriter keys =
        new ExcerptWriter(store, source, ChunkIndex.Kind.KEYS, work.reader().limits());
    for (Survivor survivor : own) {
      for (long left = Math.min(survivor.tally.count, most); left > 1; left--) {
        keys.add(Slice.of(requireNonNull(survivor.key)));
      }
    }
    keys.flush();
  }

  private synchronized void join(List<Survivor> found) {
    for (Survivor other : found) {
      Survivor known =
          other.key == null ? null : byKey.putIfAbsent(ByteBuffer.wrap(other.key), other);
      if (known == null) {
        survivors.add(other);
      } else if (known.tally.absorb(other.tally, keep)) {
        known.record.clear().add(other.record);
        known.source = other.source;
      }
    }
  }

  private final class Counter implements ChunkVisitor {
    private final KeyHash hash = work.hashes().get();
    private final KeyTable table = new KeyTable(1, capacity / work.budget().threads());
    private final List<Survivor> found = new ArrayList<>();

    /**
     * The keys whose survivor is in the current chunk. It is copied once, however often it changes.
     */
    private final List<Survivor> changed = new ArrayList<>();

    private final Tally one = new Tally();

    @Override
    public void visit(Chunk chunk) {
      Source source = chunk.source();
      if (source.isMain()) {
        inputs.merge(source, chunk.number(), Math::min);
      }
      Slice key = new Slice();
      long grown = -table.bytes() - (long) BYTES_PER_KEY * found.size();
      for (int record = 0; record < chunk.count(); record++) {
        if (chunk.key(record, key)) {
          count(
              survivorOf(key),
              one.set(chunk.position(record), source.isMain() ? 1 : 0, source.marks())
                  .rank(chunk.ranks(), record));
        } else if (source.isMain()) {
          found.add(new Survivor(null));
          count(found.get(found.size() - 1), one.set(chunk.position(record), 1, Tally.NO_KEY));
        }
      }
      for (Survivor survivor : changed) {
        grown -= survivor.record.array().length;
        grown +=
            Excerpt.addRecord(
                    chunk.records(),
                    Chunk.indexOf(survivor.tally.position),
                    survivor.record.clear())
                .array()
                .length;
        survivor.source = source;
      }
      changed.clear();
      used.addAndGet(grown + table.bytes() + (long) BYTES_PER_KEY * found.size());
    }

    @Override
    public void finish() {
      join(found);
    }

    private Survivor survivorOf(Slice key) {
      long hashed = hash.of(key);
      if (!table.find(hashed, key)) {
        table.add(hashed, key);
        table.setValue(0, found.size());
        found.add(new Survivor(key.toArray()));
        used.addAndGet(key.length());
      }
      return found.get((int) table.value(0));
    }

    private void count(Survivor survivor, Tally occurrence) {
      boolean inChunk =
          survivor.tally.count > 0
              && Chunk.numberOf(survivor.tally.position) == Chunk.numberOf(occurrence.position);
      if (survivor.tally.absorb(occurrence, keep) && !inChunk) {
        changed.add(survivor);
      }
    }
  }
}
