package org.urlonce.run;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Totals;
import org.urlonce.decide.Deduplicator;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.EarlierRounds;
import org.urlonce.decide.VerdictRule;
import org.urlonce.decide.Workspace;
import org.urlonce.format.RowCopier;
import org.urlonce.key.Reasons;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ReadStats;
import org.urlonce.read.source.Source;
import org.urlonce.run.output.Outputs;
import org.urlonce.run.plan.Planner;
import org.urlonce.settings.JobSettings;
import org.urlonce.sort.Sorter;
import org.urlonce.work.Budget;
import org.urlonce.write.Counts;

/** Takes the records from the reader, through a method and maybe a sort, to the outputs. */
final class Stages {
  private final JobSettings job;
  private final Planner planner;
  private final Setup setup;
  private final Outputs outputs;
  private final Outputs.Writers writers;
  private final Workspace work;
  private final List<Planner.Way> ways;
  private final boolean isApart;
  private final boolean copies;
  private final @Nullable History history;
  private final boolean commitsInRounds;
  private final WaitNotice notice;
  private final Counts counts = new Counts();
  private @Nullable EarlierRounds earlier;
  private Planner.Way way = Planner.Way.SORT;
  private long estimatedLoss;

  /**
   * Plans the stages. The method gets all of the working memory, or half if the output is sorted
   * afterwards.
   */
  Stages(Planner planner, Setup setup, Outputs.Writers writers) throws IOException {
    Workspace whole = setup.work;
    this.job = whole.job();
    this.planner = planner;
    this.setup = setup;
    this.outputs = setup.outputs;
    this.writers = writers;
    this.work = whole.sharing(job.writing().sorted() && !planner.oneSortDoesAll() ? 0.5 : 1);
    this.isApart = planner.takesFilesApart(setup.sources.inputs());
    this.ways =
        planner.oneSortDoesAll() || isApart ? List.of() : planner.ways(setup.sources.all(), work);
    this.copies = outputs.copiesAny(setup.catalog.agreement().inputLayout());
    this.history = job.selection().history();
    this.commitsInRounds =
        history != null
            && history.remembers()
            && outputs.streams()
            && planner.worksInRounds()
            && setup.sources.inputs().stream().anyMatch(Source::isPipe);
    this.notice =
        new WaitNotice(
            job.listener(),
            outputs.streams() && !commitsInRounds && !job.selection().store().forgets());
  }

  /**
   * Does the work. From a pipe to a stream, a history is committed after each round but the last.
   */
  void run() throws IOException {
    work.reader().whenIdle(notice::idle);
    if (history != null && commitsInRounds) {
      earlier = EarlierRounds.of(job, history);
      work.reader().readInRounds(job.selection().store()::isReady);
    }
    runRound();
    while (history != null && commitsInRounds && work.reader().nextRound()) {
      outputs.sync();
      history.commit();
      if (earlier != null) {
        earlier.endRound();
      }
      runRound();
    }
  }

  Totals totals(long readBytes, double seconds) {
    ReadStats stats = work.reader().stats();
    Reasons filtered = new Reasons();
    filtered.addAll(counts.filtered());
    filtered.addAll(stats.filtered());
    return new Totals(
        stats.records(),
        counts.kept(),
        filtered.toMap(),
        stats.blanks(),
        counts.noKey(),
        way.name().toLowerCase(Locale.ROOT),
        estimatedLoss,
        work.space().bytesWritten(),
        readBytes,
        seconds);
  }

  private void runRound() throws IOException {
    if (job.writing().sorted()) {
      sort();
    } else if (isApart) {
      begin(planner.lastWay());
      planner.startLast(work, earlier).run(pool -> new PerFileReads(setup, writers, counts, pool));
    } else {
      decide(writers.kept());
    }
  }

  private void sort() throws IOException {
    boolean fused = planner.oneSortDoesAll();
    try (Sorter sorter = planner.sorter(work.space(), work.budget(), job.writing().reverse())) {
      // Each method counts its positions from 0, and some records are sorted by position, so each
      // pass gets its own range of positions.
      AtomicLong passes = new AtomicLong();
      Delivery feeding =
          () -> {
            long firstPosition = passes.getAndIncrement() << Chunk.POSITION_BITS;
            return () -> writers.factory().sortFeeder(sorter.intake(), !fused, firstPosition);
          };
      if (fused) {
        begin(Planner.Way.SORT);
        work.reader().stream(() -> true, feeding.start());
      } else {
        decide(feeding);
      }
      setup.checkKeys();
      // The other half of the memory holds the output of ranges that are ahead of their turn, as it
      // grows.
      Budget merging = work.budget().share(fused ? 0.5 : 1);
      VerdictRule rule = fused ? new VerdictRule(job.selection()) : null;
      sorter.drain(
          merging, writers.factory().sorted(writers.text(), rule, counts, merging.perThread() / 4));
    }
  }

  private void decide(Delivery kept) throws IOException {
    Delivery checked =
        () -> {
          setup.checkKeys();
          return counts.delivery().start();
        };
    Delivery all = writers.beside(checked.and(kept));
    try (ChunkIndex chunks = new ChunkIndex(work.space())) {
      Optional<ChunkIndex> rest = Optional.of(chunks);
      for (Iterator<Planner.Way> next = ways.iterator(); rest.isPresent(); ) {
        Planner.Way candidate = next.next();
        if (!planner.passesOver(candidate, setup.sources.all(), work)) {
          rest = attempt(candidate, rest.get(), all);
        }
      }
    }
  }

  /** A method is made only when its turn comes, and lets go of its memory when this returns. */
  private Optional<ChunkIndex> attempt(Planner.Way next, ChunkIndex rest, Delivery delivery)
      throws IOException {
    begin(next);
    Deduplicator method = planner.start(next, work, earlier);
    Optional<ChunkIndex> left = method.run(rest, delivery);
    estimatedLoss = method.estimatedLoss();
    return left;
  }

  private void begin(Planner.Way next) {
    way = next;
    List<String> phases = planner.phases(next);
    if (copies) {
      phases.add(RowCopier.COPYING);
    }
    job.listener().plan(phases);
    notice.streaming(planner.streams(next));
  }
}
