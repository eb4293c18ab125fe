package org.urlonce.run;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.urlonce.Compression;
import org.urlonce.Job;
import org.urlonce.Keep;
import org.urlonce.Method;
import org.urlonce.Only;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.BitmapMethod;
import org.urlonce.decide.Decider;
import org.urlonce.decide.GroupingMethod;
import org.urlonce.decide.MemoryMethod;
import org.urlonce.decide.SieveMethod;
import org.urlonce.group.Grouper;
import org.urlonce.group.Partitioner;
import org.urlonce.read.Source;
import org.urlonce.sort.Sorter;
import org.urlonce.sort.Sorting;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/** Picks the methods for a job. Where one runs out of room, the next goes on. */
final class Methods {
  /** More runs at once would make each read of them small. */
  private static final int MOST_FAN_IN = 512;

  private final Job job;
  private final List<Source> sources;
  private final TempSpace space;
  private final Budget budget;
  private final Supplier<KeyHash> hashes;

  Methods(Job job, List<Source> sources, TempSpace space, Budget budget, Supplier<KeyHash> hashes) {
    this.job = job;
    this.sources = sources;
    this.space = space;
    this.budget = budget;
    this.hashes = hashes;
  }

  /** Whether each record's fate is known as soon as it is read. */
  static boolean canStream(Job job) {
    return job.selection().keep() == Keep.FIRST
        && job.selection().only() == Only.ALL
        && !job.writing().count()
        && !job.writing().sorted();
  }

  static Sorter sorter(Job job, TempSpace space, Budget budget, boolean descending) {
    int fanIn = requireNonNullElse(job.resources().fanIn(), MOST_FAN_IN);
    return new Sorter(
        space, budget, new Sorting(job.selection().keep(), descending, fanIn), job.listener());
  }

  /** Each is made only when its turn comes, so that the one before has let go of its memory. */
  List<Supplier<Decider>> inTurn() {
    return switch (job.resources().method()) {
      case AUTO -> job.selection().history() != null ? List.of(this::sort) : automatic();
      case PARTITION -> List.of(this::partition);
      case SORT -> List.of(this::sort);
      case SIEVE -> List.of(this::sieve, this::partition);
      case BITMAP -> List.of(() -> BitmapMethod.of(job.resources(), space, budget));
    };
  }

  private List<Supplier<Decider>> automatic() {
    List<Supplier<Decider>> methods = new ArrayList<>();
    if (canStream(job)) {
      methods.add(() -> new MemoryMethod(job, budget, hashes.get()));
    }
    // Clearing the sieve's table costs more than partitioning a small input.
    boolean large =
        canStream(job) || sources.stream().mapToLong(Source::size).sum() > budget.bytes() / 8;
    if (large && job.selection().keep() == Keep.FIRST && !job.selection().looksElsewhere()) {
      methods.add(this::sieve);
    }
    methods.add(this::partition);
    return methods;
  }

  private Decider sieve() {
    boolean sizesTell =
        sources.stream()
            .allMatch(source -> source.size() >= 0 && source.compression() == Compression.NONE);
    long mostKeys = sizesTell ? sources.stream().mapToLong(Source::size).sum() / 2 : Long.MAX_VALUE;
    return new SieveMethod(job, space, budget, hashes.get(), mostKeys);
  }

  private Decider partition() {
    Partitioner partitioner =
        new Partitioner(space, budget, job.selection().keep(), hashes, job.listener());
    List<Grouper> groupers =
        job.selection().history() == null
            ? List.of(partitioner)
            : List.of(partitioner, sorter(job, space, budget.share(0.3), false));
    return new GroupingMethod(Method.PARTITION, groupers, job.selection(), space, budget);
  }

  private Decider sort() {
    return new GroupingMethod(
        Method.SORT, List.of(sorter(job, space, budget, false)), job.selection(), space, budget);
  }
}
