package org.urlonce.run;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.Method;
import org.urlonce.Order;
import org.urlonce.Totals;
import org.urlonce.bytes.KeyHash;
import org.urlonce.decide.Decider;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Judge;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.read.Visitor;
import org.urlonce.sort.Sorter;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.write.Counts;
import org.urlonce.write.InputOrder;
import org.urlonce.write.OrderedWriter;
import org.urlonce.write.Renderer;
import org.urlonce.write.SortFeeder;
import org.urlonce.write.SortedWriter;

/** Takes the records from the passes, through a method and maybe a sort, to the outlets. */
final class Stages {
  private final Job job;
  private final List<Source> sources;
  private final MemoryPlan plan;
  private final TempSpace space;
  private final Supplier<KeyHash> hashes;
  private final Renderer renderer;
  private final OrderedWriter output;
  private final @Nullable OrderedWriter duplicates;
  private final Counts counts = new Counts();
  private String method = Method.SORT.toString();
  private long estimatedLoss;

  Stages(
      Job job,
      List<Source> sources,
      MemoryPlan plan,
      TempSpace space,
      Supplier<KeyHash> hashes,
      Outputs outputs) {
    this.job = job;
    this.sources = sources;
    this.plan = plan;
    this.space = space;
    this.hashes = hashes;
    this.renderer = outputs.renderer();
    this.output = outputs.kept();
    this.duplicates = outputs.duplicates();
  }

  /** Does the work for all chunks up to the end of the input, or of a batch. */
  void run(ChunkReader passes) throws IOException {
    if (!job.writing().sorted()) {
      decide(passes, plan.budget(), InputOrder.kept(output, renderer, plan.limits()));
      return;
    }
    boolean fused = oneSortDoesAll();
    Budget budget = plan.budget().share(fused ? 1 : 0.5);
    try (Sorter sorter = Methods.sorter(job, space, budget, job.writing().reverse())) {
      Supplier<Visitor> feeders = () -> new SortFeeder(job, renderer, sorter.intake(), !fused, 0);
      if (fused) {
        passes.read(feeders);
      } else {
        decide(passes, budget, () -> feeders);
      }
      // The other half holds the output of ranges that are ahead of their turn, as it grows.
      Budget merging = plan.budget().share(0.5);
      Judge judge = fused ? new Judge(job.selection()) : null;
      sorter.drain(
          merging,
          SortedWriter.writers(
              output, renderer, job.writing().order(), judge, counts, merging.perThread() / 4));
    }
  }

  Totals totals(ReadStats census, long readBytes, double seconds) {
    return new Totals(
        census.records(),
        counts.kept(),
        counts.filtered(),
        census.blanks(),
        counts.noKey(),
        method,
        estimatedLoss,
        space.bytesWritten(),
        readBytes,
        seconds);
  }

  /**
   * Sorting brings equal keys together anyway. That is enough unless the order needs the counts
   * first, the duplicates are wanted in input order, or a history needs keys in its own order.
   */
  private boolean oneSortDoesAll() {
    return job.resources().method() != Method.PARTITION
        && !job.writing().order().equals(Order.COUNT)
        && duplicates == null
        && job.selection().history() == null;
  }

  private void decide(ChunkReader passes, Budget budget, Delivery kept) throws IOException {
    Delivery all = counts.delivery().and(kept);
    if (duplicates != null) {
      all = all.and(InputOrder.duplicates(duplicates, renderer, plan.limits()));
    }
    for (Supplier<Decider> next : new Methods(job, sources, space, budget, hashes).inTurn()) {
      if (finishes(next.get(), passes, all)) {
        return;
      }
    }
    throw new IllegalStateException("the last method never gives up");
  }

  private boolean finishes(Decider decider, ChunkReader passes, Delivery delivery)
      throws IOException {
    boolean finished = decider.decide(passes, delivery);
    method = decider.name();
    estimatedLoss = decider.estimatedLoss();
    return finished;
  }
}
