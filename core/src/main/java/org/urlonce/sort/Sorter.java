package org.urlonce.sort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.urlonce.Listener;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Grouper;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Groups keys by sorting them. Each thread fills its memory, sorts it and writes a run. Rounds of
 * merging then reduce the runs until one merge can take them all, and that merge is cut into ranges
 * of keys, so that all threads take part.
 */
public final class Sorter implements Grouper {
  public static final String MERGING = "merging";

  /** A thread that has made so many runs merges some, so that their list does not grow for ever. */
  private static final int MOST_RUNS = 1024;

  private final TempSpace space;

  /**
   * A thread spreads each run over its files: the first keys to the first, and so on. The last
   * merge can then delete file after file, and its output have their room.
   */
  private final int filesPerThread;

  private final Sorting sorting;
  private final int bufferBytes;
  private final long memory;
  private final AtomicInteger runsMade = new AtomicInteger();
  private final Listener listener;
  private final List<Run> runs = Collections.synchronizedList(new ArrayList<>());
  private Closer files = new Closer();

  public Sorter(TempSpace space, Budget budget, Sorting sorting, Listener listener) {
    this.space = space;
    this.sorting = sorting;
    this.filesPerThread = 1 + space.spareFiles() / budget.threads();
    this.bufferBytes = budget.perThread();
    this.memory = budget.bytes();
    this.listener = listener;
  }

  @Override
  public KeySink intake() {
    List<SpillFile> own = new ArrayList<>();
    do {
      own.add(files.add(space.newFile()));
    } while (own.size() < filesPerThread && space.takeSpareFile());
    return new Intake(own);
  }

  @Override
  public void drain(Budget budget, Supplier<? extends KeySink> sinks) throws IOException {
    if (runs.isEmpty()) {
      return;
    }
    // A merge holds a key for each of two runs or more, the key that it gives, and a frame.
    Budget each = budget.forThreadsOf(4L * runs.stream().mapToLong(Run::longest).max().orElse(0));
    int threads = each.threads();
    Merger merger = new Merger(sorting, each.perThread(), bufferBytes, memory);
    List<Run> last = List.copyOf(runs);
    runs.clear();
    while (merger.groups(last).size() > 1) {
      last = mergeRound(merger, merger.groups(last), threads);
    }
    mergeRanges(merger, last, threads, sinks);
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private List<Run> mergeRound(Merger merger, List<List<Run>> groups, int threads)
      throws IOException {
    Run[] merged = new Run[groups.size()];
    long total = groups.stream().mapToLong(Merger::bytesOf).sum();
    AtomicLong done = new AtomicLong();

    Closer oldFiles = files;
    files = new Closer();
    try (oldFiles) {
      Workers.share(
          threads,
          groups.size(),
          claims -> {
            SpillFile file = files.add(space.newFile());
            claims.forEach(
                group -> {
                  merged[group] = merger.merge(groups.get(group), file);
                  listener.progress(
                      MERGING, done.addAndGet(Merger.bytesOf(groups.get(group))), total);
                });
          });
    }
    return List.of(merged);
  }

  private void mergeRanges(
      Merger merger, List<Run> last, int threads, Supplier<? extends KeySink> sinks)
      throws IOException {
    List<byte[]> splitters = merger.splitters(last);
    long total = Merger.bytesOf(last);
    Set<SpillFile> all = new HashSet<>();
    last.forEach(run -> run.parts().forEach(part -> all.add(part.file())));
    Turnstile merged = new Turnstile();

    Workers.share(
        threads,
        splitters.size() + 1,
        claims -> {
          KeySink sink = sinks.get();
          claims.forEach(
              range -> {
                listener.progress(MERGING, total / (splitters.size() + 1) * range, total);
                byte[] first = range == 0 ? null : splitters.get(range - 1);
                byte[] bound = range == splitters.size() ? null : splitters.get(range);
                sink.beginRange(range);
                pour(merger.open(last, first, bound), sink);
                sink.endRange();
                if (bound != null) {
                  Set<SpillFile> needed = merger.filesFrom(last, bound);
                  merged.inTurnOrLater(range, () -> closeAllBut(needed, all));
                }
              });
          sink.finish();
        });
  }

  private static void closeAllBut(Set<SpillFile> needed, Set<SpillFile> all) throws IOException {
    IOUtils.close(all.stream().filter(file -> !needed.contains(file)).toArray(SpillFile[]::new));
  }

  private static void pour(Merge merge, KeySink sink) throws IOException {
    while (merge.next()) {
      sink.accept(merge.key, merge.tally, merge.payload);
    }
  }

  private final class Intake implements KeySink {
    private final List<SpillFile> own;
    private final Merger merger = new Merger(sorting, bufferBytes, bufferBytes, memory);
    private final List<Run> made = new ArrayList<>();
    private RunBuffer buffer = new RunBuffer(sorting, bufferBytes);

    Intake(List<SpillFile> own) {
      this.own = own;
    }

    @Override
    public void accept(Slice key, Tally tally, Slice payload) throws IOException {
      if (buffer.add(key, tally, payload)) {
        return;
      }
      spill();
      if (!buffer.add(key, tally, payload)) {
        RunWriter alone = merger.newRun(own, 0);
        alone.add(0, key, tally, payload);
        keep(alone.finish());
      }
    }

    @Override
    public void finish() throws IOException {
      spill();
      buffer = new RunBuffer(sorting, bufferBytes);
      runs.addAll(made);
      for (SpillFile file : own) {
        file.seal();
      }
    }

    private void spill() throws IOException {
      if (buffer.bytes() > 0) {
        RunWriter run = merger.newRun(own, buffer.bytes());
        buffer.drain(run);
        keep(run.finish());
      }
    }

    private void keep(Run run) throws IOException {
      // Past the fan-in, a round of merging is sure to come, and will make new fences.
      made.add(runsMade.getAndIncrement() < 2L * sorting.fanIn() ? run : run.withoutFences());
      if (made.size() == MOST_RUNS) {
        buffer = new RunBuffer(sorting, bufferBytes);
        made.sort(Comparator.comparingLong(Run::bytes));
        List<Run> smallest = merger.groups(made).get(0);
        Run merged = merger.merge(smallest, own.get(own.size() - 1)).withoutFences();
        smallest.clear();
        made.add(merged);
      }
    }
  }
}
