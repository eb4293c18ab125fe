package org.urlonce.run.plan;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Keep;
import org.urlonce.Method;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.BitmapMethod;
import org.urlonce.decide.CountingFilter;
import org.urlonce.decide.Deduplicator;
import org.urlonce.decide.EarlierRounds;
import org.urlonce.decide.GroupingMethod;
import org.urlonce.decide.MemoryMethod;
import org.urlonce.decide.Need;
import org.urlonce.decide.SieveMethod;
import org.urlonce.decide.VerdictSender;
import org.urlonce.decide.Workspace;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Grouper;
import org.urlonce.group.Partitioner;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.Position;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.sort.Ranker;
import org.urlonce.sort.Sorter;
import org.urlonce.sort.Sorting;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.write.Lookups;

/**
 * Picks the methods for a job, from what each says that it serves. Where one runs out of room, the
 * next goes on. No other class knows which method can do what.
 */
public final class Planner {
  /** The most sorted runs to merge at once. With more, each read from a run would be small. */
  private static final int MOST_FAN_IN = 512;

  /** Up to this size, the table in memory is done before the sieve would be warm. */
  private static final int SMALL_INPUT = 8 << 20;

  /** Files smaller than this cost more to open a second time than the sieve saves. */
  private static final int SMALL_FILE = 16 << 10;

  /**
   * Estimates: the bytes of text for each byte of a compressed file, and the bytes of text in a
   * pipe.
   */
  private static final int PACKING_RATIO = 4;

  private static final long PIPE_BYTES = 4L << 30;

  /** Text is stored only if the disk has room for this many times as much as is expected. */
  private static final int DISK_MARGIN = 4;

  /** The most that the sieve spills for a record, beside its key. */
  private static final int SIEVE_BYTES_PER_RECORD = 24;

  /** No way should spill more than this many times the text. */
  private static final int MOST_SPILL = 3;

  /** The part of the memory that counters of hashes may take. */
  private static final double FILTER_SHARE = 0.25;

  /** The ways to do a job. Their names are those that the totals give. */
  public enum Way {
    MEMORY,
    SIEVE,
    PARTITION,
    SORT,
    BITMAP;

    boolean serves(Set<Need> needs) {
      return switch (this) {
        case MEMORY -> MemoryMethod.serves(needs);
        case SIEVE -> SieveMethod.serves(needs);
        case PARTITION, SORT -> true;
        case BITMAP -> BitmapMethod.serves(needs);
      };
    }
  }

  private final JobSettings job;
  private final Method method;
  private final Set<Need> needs;
  private double sampledRecordBytes;
  private boolean countsFirst;

  /**
   * Refuses a {@code --method} that does not serve the job, and {@code --fan-in} in a job that does
   * not sort.
   */
  public Planner(JobSettings job) {
    this.job = job;
    this.method = job.resources().method();
    this.needs = Need.of(job);
    for (Need need : method == Method.AUTO ? Set.<Need>of() : needs) {
      if (!named().serves(EnumSet.of(need))) {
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
                    : source.extractedBytes() >= 0
                        ? source.extractedBytes()
                        : source.size() * (source.isCompressed() ? PACKING_RATIO : 1))
        .sum();
  }

  /**
   * Whether each record's verdict follows from the records before it, so that the input may be done
   * in rounds.
   */
  public boolean worksInRounds() {
    return EnumSet.of(Need.LISTS, Need.HISTORY, Need.DUPLICATES).containsAll(needs);
  }

  /** Whether a way's records reach the output while the input is still open. */
  public boolean streams(Way way) {
    return way == Way.BITMAP
        || (way == Way.MEMORY && MemoryMethod.streams(needs) && !needs.contains(Need.SORTED));
  }

  /**
   * Sorting brings equal keys together anyway. That is enough unless the order needs the counts
   * first, the duplicates are wanted in input order, or a history needs keys in its own order.
   */
  public boolean oneSortDoesAll() {
    return needs.contains(Need.SORTED)
        && (method == Method.AUTO || method == Method.SORT)
        && !job.writing().order().equals(Order.COUNT)
        && Collections.disjoint(needs, EnumSet.of(Need.DUPLICATES, Need.HISTORY, Need.LIMIT));
  }

  /**
   * Whether each input is read and written by itself. Compressed files are, since reading them in
   * order would unpack one at a time. Only the ways that group keys can take keys in any order.
   */
  public boolean takesFilesApart(List<Source> inputs) {
    return job.writing().output() instanceof Output.DirectoryOutput
        && method != Method.SIEVE
        && method != Method.BITMAP
        && inputs.size() <= Position.MOST_SPLITS
        && inputs.stream().anyMatch(Source::isCompressed)
        && inputs.stream().noneMatch(Source::isStored);
  }

  /**
   * The way that never runs out of room. It is the sort if a key has several survivors, or by
   * default with a history, since both need sorted keys.
   */
  public Way lastWay() {
    boolean sorts =
        method == Method.SORT
            || needs.contains(Need.LIMIT)
            || (method == Method.AUTO && needs.contains(Need.HISTORY));
    return sorts ? Way.SORT : Way.PARTITION;
  }

  /**
   * The ways to try, in turn. If the sieve is to read compressed inputs again, this may also tell
   * them to store their unpacked text.
   */
  public List<Way> ways(List<Source> sources, Workspace work) throws IOException {
    if (method != Method.AUTO) {
      return method == Method.BITMAP
          ? List.of(Way.BITMAP)
          : method == Method.SIEVE ? List.of(Way.SIEVE, lastWay()) : List.of(lastWay());
    } else if (needs.contains(Need.HISTORY)) {
      return List.of(lastWay());
    }
    KeySample sample =
        isWorthSampling(sources, work)
            ? KeySample.of(sources, work.reader(), work.expectedBytes())
            : null;
    sampledRecordBytes = sample == null ? Double.MAX_VALUE : sample.recordBytes();
    List<Source> unpacked =
        sources.stream().filter(source -> !source.isStored() && source.isDecoded()).toList();
    boolean keepsText =
        sample != null
            && !sample.hasLongRecords()
            && work.space().hasRoomFor(DISK_MARGIN * expectedBytes(unpacked));
    countsFirst =
        CountingFilter.serves(needs, job.selection().limit())
            && unpacked.isEmpty()
            && sample != null
            && sample.newShare() > MemoryMethod.MANY_NEW
            && !sample.hasLongRecords()
            && CountingFilter.bytes(work) < work.budget().share(FILTER_SHARE).bytes();
    List<Way> ways = new ArrayList<>();
    if (Way.MEMORY.serves(needs)
        && (sample == null || suitsTable(sample, work, !unpacked.isEmpty()))) {
      ways.add(Way.MEMORY);
    }
    // Hosts are short and nearly all repeats, which is where the sieve saves least. With tallies
    // the sieve reads three times, and unpacking once more costs more than grouping.
    if (Way.SIEVE.serves(needs)
        && job.sites().by() == null
        && (keepsText || !Need.tallies(needs) || unpacked.stream().noneMatch(Source::isMain))) {
      unpacked.stream().filter(source -> keepsText).forEach(Source::keepText);
      ways.add(Way.SIEVE);
    }
    ways.add(lastWay());
    return ways;
  }

  /**
   * Whether to pass over a way, now that its turn has come. On very short records, the sieve would
   * spill far more than their text, unless the memory holds most of that.
   */
  public boolean passesOver(Way way, List<Source> sources, Workspace work) {
    double recordBytes = work.reader().stats().meanRecordBytes().orElse(sampledRecordBytes);
    double records = work.expectedBytes() / recordBytes;
    int copiesOfText = sources.stream().anyMatch(Source::isStored) ? 2 : 1;
    double beyondMemory = records * SIEVE_BYTES_PER_RECORD - work.budget().bytes();
    return way == Way.SIEVE
        && method == Method.AUTO
        && beyondMemory > (double) (MOST_SPILL - copiesOfText) * work.expectedBytes();
  }

  /** The phases of the job, if this way finishes it. */
  public List<String> phases(Way way) {
    List<String> phases =
        new ArrayList<>(
            switch (way) {
              case BITMAP -> List.of(ChunkReader.READING);
              case MEMORY ->
                  MemoryMethod.streams(needs)
                      ? List.of(ChunkReader.READING)
                      : List.of(ChunkReader.READING, ChunkReader.WRITING);
              case SIEVE -> SieveMethod.phases(needs);
              case PARTITION ->
                  List.of(ChunkReader.READING, ChunkReader.COMPARING, ChunkReader.WRITING);
              case SORT ->
                  oneSortDoesAll()
                      ? List.of(ChunkReader.READING)
                      : countsFirst
                          ? List.of(
                              ChunkReader.READING,
                              ChunkReader.COMPARING,
                              Sorter.MERGING,
                              ChunkReader.WRITING)
                          : List.of(ChunkReader.READING, Sorter.MERGING, ChunkReader.WRITING);
            });
    if (needs.contains(Need.SORTED)) {
      phases.add(Sorter.MERGING);
    }
    return phases;
  }

  public Deduplicator start(Way way, Workspace work, @Nullable EarlierRounds earlier) {
    return switch (way) {
      case MEMORY -> new MemoryMethod(work);
      case SIEVE -> new SieveMethod(work);
      case PARTITION, SORT ->
          countsFirst
              ? startLast(work.sharing(1 - FILTER_SHARE), earlier).withCountingFilter()
              : startLast(work, earlier);
      case BITMAP -> BitmapMethod.of(work);
    };
  }

  /** See {@link #lastWay}. */
  public GroupingMethod startLast(Workspace work, @Nullable EarlierRounds earlier) {
    List<Grouper> groupers =
        lastWay() == Way.PARTITION
            ? partitioners(work)
            : List.of(
                needs.contains(Need.LIMIT)
                    ? ranker(work.space(), work.budget())
                    : sorter(work.space(), work.budget(), false));
    return new GroupingMethod(
        work, groupers, verdicts -> new VerdictSender(job.selection(), earlier, verdicts));
  }

  /** The method that asks a history about every record. */
  public GroupingMethod startLookups(Workspace work, History history) {
    Ranker all =
        new Ranker(
            work.space(), work.budget(), Keep.FIRST, Long.MAX_VALUE, fanIn(), job.listener());
    return new GroupingMethod(
        work, List.of(all), verdicts -> new Lookups.Asking(history, verdicts));
  }

  /** What brings a job's keys together when all of them are given to it. */
  public static Grouper grouper(JobSettings job, TempSpace space, Budget budget) {
    return job.selection().limit() > 1
        ? new Planner(job).ranker(space, budget)
        : new Partitioner(space, budget, Aggregate.Shape.of(job), KeyHash::random, job.listener());
  }

  private Ranker ranker(TempSpace space, Budget budget) {
    return new Ranker(
        space, budget, job.selection().keep(), job.selection().limit(), fanIn(), job.listener());
  }

  public Sorter sorter(TempSpace space, Budget budget, boolean descending) {
    return new Sorter(
        space, budget, new Sorting(job.selection().keep(), descending, fanIn(), 0), job.listener());
  }

  private int fanIn() {
    return requireNonNullElse(job.resources().fanIn(), MOST_FAN_IN);
  }

  /**
   * Whether to sample the inputs. With no sample, the table in memory is tried first. That suits a
   * pipe, which should stream; extracted text whose size is not known; a small input, which is done
   * before the sieve would be warm; and hosts, which are few, whatever the first records suggest.
   */
  private boolean isWorthSampling(List<Source> sources, Workspace work) {
    long small =
        Math.min(Math.max(SMALL_INPUT, (long) SMALL_FILE * sources.size()), work.budget().bytes());
    boolean onlyTableIsQuick = Way.MEMORY.serves(needs) && job.sites().by() != null;
    return !onlyTableIsQuick
        && work.expectedBytes() > small
        && sources.stream()
            .noneMatch(
                source -> source.isPipe() || (source.isExtracted() && source.extractedBytes() < 0));
  }

  /**
   * Whether to try the table in memory. Even if the keys fit, the table is slower than the sieve
   * where many keys are new and a second read is cheap.
   */
  private boolean suitsTable(KeySample sample, Workspace work, boolean unpacks) {
    boolean beatsSieve =
        unpacks
            || needs.contains(Need.LIMIT)
            || !MemoryMethod.streams(needs)
            || sample.newShare() < MemoryMethod.MANY_NEW
            || sample.hasLongRecords();
    return beatsSieve
        && MemoryMethod.holds(
            work, sample.newShare(), sample.keys(), sample.keyBytes(), sample.recordBytes());
  }

  private List<Grouper> partitioners(Workspace work) {
    Partitioner partitioner =
        new Partitioner(
            work.space(), work.budget(), Aggregate.Shape.of(job), work.hashes(), job.listener());
    return needs.contains(Need.HISTORY)
        ? List.of(partitioner, sorter(work.space(), work.budget().share(0.3), false))
        : List.of(partitioner);
  }

  private Way named() {
    return Way.valueOf(method.name());
  }
}
