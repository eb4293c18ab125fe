package org.urlonce.run;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.Method;
import org.urlonce.Order;
import org.urlonce.UsageException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.decide.BitmapMethod;
import org.urlonce.decide.CountingMethod;
import org.urlonce.decide.Deduplicator;
import org.urlonce.decide.EarlierBatches;
import org.urlonce.decide.GroupingMethod;
import org.urlonce.decide.MemoryMethod;
import org.urlonce.decide.Need;
import org.urlonce.decide.SieveMethod;
import org.urlonce.decide.Workspace;
import org.urlonce.group.Grouper;
import org.urlonce.group.Partitioner;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.sort.Ranker;
import org.urlonce.sort.Sorter;
import org.urlonce.sort.Sorting;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * Picks the methods for a job, from what each says that it serves. Where one runs out of room, the
 * next goes on. No other class knows which method can do what.
 */
public final class Planner {
  /** More runs at once would make each read of them small. */
  private static final int MOST_FAN_IN = 512;

  /** Up to this size, the table in memory is done before the sieve would be warm. */
  private static final int SMALL_INPUT = 8 << 20;

  /**
   * Where more than this share of the records are new, the sieve is quicker than the table in
   * memory.
   */
  private static final double MANY_NEW = 0.2;

  /**
   * Where a record is so many times as long as its key, a second read costs more than the table.
   */
  private static final int LONG_RECORD = 6;

  /** Files that are smaller than this cost more to open a second time than the sieve saves. */
  private static final int SMALL_FILE = 16 << 10;

  /** Guesses at the text in a compressed file, for each of its bytes, and in a pipe. */
  private static final int PACKING_RATIO = 4;

  private static final long PIPE_BYTES = 4L << 30;

  /** The ways to do a job, with the names that the totals give them. */
  enum Way {
    MEMORY("memory", MemoryMethod.SERVES),
    COUNTING("memory", CountingMethod.SERVES),
    SIEVE("sieve", SieveMethod.SERVES),
    PARTITION("partition", GroupingMethod.SERVES),
    SORT("sort", GroupingMethod.SERVES),
    RANKING("sort", GroupingMethod.SERVES),
    BITMAP("bitmap", BitmapMethod.SERVES);

    final String label;

    @SuppressWarnings("ImmutableEnumChecker") // They are unmodifiable sets.
    private final Set<Need> serves;

    Way(String label, Set<Need> serves) {
      this.label = label;
      this.serves = serves;
    }
  }

  private final JobSettings job;
  private final Method method;
  private final Set<Need> needs;

  /** Refuses a named method that does not serve the job, and its options without it. */
  Planner(JobSettings job) {
    this.job = job;
    this.method = job.resources().method();
    this.needs = Need.of(job);
    for (Need need : method == Method.AUTO ? Set.<Need>of() : needs) {
      if (!named().serves.contains(need)) {
        String can = method == Method.BITMAP ? " writes first occurrences in input order, and" : "";
        throw new UsageException(
            "--method "
                + method
                + can
                + " cannot serve "
                + need.option()
                + "; leave one of them out");
      }
    }
    if (job.resources().fanIn() != null
        && method != Method.SORT
        && !needs.contains(Need.SORTED)
        && !needs.contains(Need.LIMIT)) {
      throw new UsageException("--fan-in needs --method sort or --sort");
    }
  }

  /** About how much text there is in some sources. */
  public static long expectedBytes(List<Source> sources) {
    return sources.stream()
        .mapToLong(
            source ->
                source.isPipe()
                    ? PIPE_BYTES
                    : source.size() * (source.isCompressed() ? PACKING_RATIO : 1))
        .sum();
  }

  /**
   * Whether each record's fate follows from those before it, so that the input may be done in
   * batches.
   */
  boolean worksInBatches() {
    return EnumSet.of(Need.LISTS, Need.HISTORY, Need.DUPLICATES).containsAll(needs);
  }

  /** Whether a way's records reach the output while the input is still open. */
  boolean streams(Way way) {
    return way == Way.MEMORY && !needs.contains(Need.SORTED);
  }

  /**
   * Sorting brings equal keys together anyway. That is enough unless the order needs the counts
   * first, the duplicates are wanted in input order, or a history needs keys in its own order.
   */
  boolean oneSortDoesAll() {
    return needs.contains(Need.SORTED)
        && (method == Method.AUTO || method == Method.SORT)
        && !job.writing().order().equals(Order.COUNT)
        && Collections.disjoint(needs, EnumSet.of(Need.DUPLICATES, Need.HISTORY, Need.LIMIT));
  }

  /** The ways to try, in turn. The last never gives up. */
  List<Way> ways(List<Source> sources, Workspace work) throws IOException {
    Way last = needs.contains(Need.LIMIT) ? Way.RANKING : Way.PARTITION;
    if (method != Method.AUTO) {
      return named() == Way.SIEVE
          ? List.of(Way.SIEVE, last)
          : List.of(last == Way.RANKING ? last : named());
    } else if (needs.contains(Need.HISTORY)) {
      return List.of(last == Way.RANKING ? last : Way.SORT);
    }
    List<Way> ways = new ArrayList<>();
    Way inMemory = serves(Way.MEMORY) ? Way.MEMORY : Way.COUNTING;
    if (serves(inMemory) && isWorthATry(inMemory, sources, work)) {
      ways.add(inMemory);
    }
    if (serves(Way.SIEVE) && suitsSieve(sources)) {
      ways.add(Way.SIEVE);
    }
    ways.add(last);
    return ways;
  }

  /**
   * With tallies the sieve reads three times, and partition twice, and decoding costs more than
   * spilling. Hosts are short and nearly all repeats, which is where the sieve saves least.
   */
  private boolean suitsSieve(List<Source> sources) {
    boolean decodes =
        sources.stream()
            .anyMatch(source -> source.isMain() && !source.isStored() && source.isDecoded());
    return job.sites().by() == null && !(Need.tallies(needs) && decodes);
  }

  /** The phases of the job, if this way finishes it. */
  List<String> phases(Way way) {
    List<String> phases =
        new ArrayList<>(
            switch (way) {
              case MEMORY, BITMAP -> List.of(ChunkReader.READING);
              case COUNTING -> List.of(ChunkReader.READING, ChunkReader.WRITING);
              case SIEVE -> SieveMethod.phases(needs);
              case PARTITION ->
                  List.of(ChunkReader.READING, ChunkReader.COMPARING, ChunkReader.WRITING);
              case SORT, RANKING ->
                  oneSortDoesAll()
                      ? List.of(ChunkReader.READING)
                      : List.of(ChunkReader.READING, Sorter.MERGING, ChunkReader.WRITING);
            });
    if (needs.contains(Need.SORTED)) {
      phases.add(Sorter.MERGING);
    }
    return phases;
  }

  Deduplicator start(Way way, Workspace work, @Nullable EarlierBatches earlier) {
    return switch (way) {
      case MEMORY -> new MemoryMethod(work);
      case COUNTING -> new CountingMethod(work);
      case SIEVE -> new SieveMethod(work);
      case PARTITION -> new GroupingMethod(work, partitioners(work), earlier);
      case SORT ->
          new GroupingMethod(work, List.of(sorter(work.space(), work.budget(), false)), earlier);
      case RANKING ->
          new GroupingMethod(work, List.of(ranker(work.space(), work.budget())), earlier);
      case BITMAP -> BitmapMethod.of(work);
    };
  }

  /** What brings a job's keys together when all of them are given to it. */
  public static Grouper grouper(JobSettings job, TempSpace space, Budget budget) {
    return job.selection().limit() > 1
        ? new Planner(job).ranker(space, budget)
        : new Partitioner(space, budget, job.selection().keep(), KeyHash::random, job.listener());
  }

  private Ranker ranker(TempSpace space, Budget budget) {
    return new Ranker(space, budget, job.selection(), fanIn(), job.listener());
  }

  Sorter sorter(TempSpace space, Budget budget, boolean descending) {
    return new Sorter(
        space, budget, new Sorting(job.selection().keep(), descending, fanIn(), 0), job.listener());
  }

  private int fanIn() {
    return requireNonNullElse(job.resources().fanIn(), MOST_FAN_IN);
  }

  /**
   * A pipe should stream, and a compressed file be decoded only once, so those always get a try.
   * Plain files get one if they are small, or if their first records promise few distinct keys.
   */
  private boolean isWorthATry(Way way, List<Source> sources, Workspace work) throws IOException {
    long bytes = work.expectedBytes();
    if ((way == Way.MEMORY && (job.sites().by() != null || needs.contains(Need.LIMIT)))
        || sources.stream().anyMatch(source -> source.isPipe() || source.isDecoded())
        || bytes
            <= Math.min(
                Math.max(SMALL_INPUT, (long) SMALL_FILE * sources.size()), work.budget().bytes())) {
      return true;
    }
    KeySample sample = KeySample.of(sources, work.reader(), bytes);
    return way == Way.MEMORY
        ? (sample.newShare() < MANY_NEW || sample.recordBytes() > LONG_RECORD * sample.keyBytes())
            && sample.keys() * (sample.keyBytes() + KeyTable.BYTES_PER_KEY) < work.budget().bytes()
        : sample.keys()
                * (sample.recordBytes() + 2 * sample.keyBytes() + CountingMethod.BYTES_PER_KEY)
            < CountingMethod.capacity(work.budget());
  }

  private List<Grouper> partitioners(Workspace work) {
    Partitioner partitioner =
        new Partitioner(
            work.space(), work.budget(), job.selection().keep(), work.hashes(), job.listener());
    return needs.contains(Need.HISTORY)
        ? List.of(partitioner, sorter(work.space(), work.budget().share(0.3), false))
        : List.of(partitioner);
  }

  private Way named() {
    return Way.valueOf(method.name());
  }

  private boolean serves(Way way) {
    return way.serves.containsAll(needs);
  }
}
