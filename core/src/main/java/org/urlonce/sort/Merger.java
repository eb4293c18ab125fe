package org.urlonce.sort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.SpillRange;
import org.urlonce.work.Budget;

/** Decides which runs are merged together, within a budget, and shares the last merge out. */
final class Merger {
  private static final int LARGEST_FRAME = 16 << 10;
  private static final int MOST_READ_AHEAD = 128 << 10;

  /** Each range reads half a fence's distance of every run in vain, so it should span several. */
  private static final int FENCES_PER_RUN_AND_RANGE = 4;

  /** Smaller ranges are not worth their own merge, or their own file in a store. */
  private static final int LEAST_RANGE = 4 << 20;

  private static final int LEAST_FRAMES_PER_PART = 128;

  private final Sorting sorting;
  private final int bytes;
  private final int frameBytes;
  private final int mostFences;

  /**
   * Plans for one thread's memory.
   *
   * @param runBufferBytes the memory in which the first runs were made, which fixes the frame size
   * @param memory that of all threads, which fixes how many ranges the last merge can have
   */
  Merger(Sorting sorting, int bytes, int runBufferBytes, long memory) {
    this.sorting = sorting;
    this.bytes = bytes;
    this.frameBytes = Budget.clamp(runBufferBytes / 1024, 64, LARGEST_FRAME);
    this.mostFences = Budget.clamp(memory >> 20, 16, 512);
  }

  /** A short run has parts in the last files only, so that it keeps none of the others for long. */
  RunWriter newRun(List<SpillFile> files, long expectedBytes) {
    int parts = Budget.clamp(expectedBytes / frameBytes / LEAST_FRAMES_PER_PART, 1, files.size());
    return new RunWriter(
        files.subList(files.size() - parts, files.size()),
        frameBytes,
        Math.max(1, expectedBytes / mostFences));
  }

  /** Cuts a list of runs into groups that can each be merged at once. */
  List<List<Run>> groups(List<Run> runs) {
    List<List<Run>> groups = new ArrayList<>();
    for (int from = 0, to = 0; from < runs.size(); from = to) {
      for (long used = 0; to < runs.size() && to - from < sorting.fanIn(); to++) {
        used += 3L * frameBytes + runs.get(to).longest();
        if (used > bytes && to - from >= 2) {
          break;
        }
      }
      groups.add(runs.subList(from, to));
    }
    return groups;
  }

  Run merge(List<Run> runs, SpillFile onto) throws IOException {
    RunWriter run = newRun(List.of(onto), bytesOf(runs));
    for (Merge merge = open(runs, null, null); merge.next(); ) {
      run.add(merge.shared, merge.key, merge.tally, merge.payload);
    }
    return run.finish();
  }

  /** Keys that cut the runs into ranges of about one size, for threads to merge side by side. */
  List<byte[]> splitters(List<Run> runs) {
    List<Run.Fence> fences =
        runs.stream().flatMap(run -> run.fences().stream()).sorted(sorting.fenceOrder()).toList();
    long leastRange = Math.min(LEAST_RANGE, bytes / 4);
    long step =
        Math.max(
            (long) FENCES_PER_RUN_AND_RANGE * runs.size(),
            fences.size() * leastRange / bytesOf(runs));
    List<byte[]> splitters = new ArrayList<>();
    for (long i = step; i < fences.size(); i += step) {
      byte[] key = fences.get((int) i).key();
      splitters.add(Arrays.copyOf(key, key.length - sorting.tailBytes()));
    }
    return splitters;
  }

  Merge open(List<Run> runs, byte @Nullable [] first, byte @Nullable [] bound) throws IOException {
    long free = bytes - runs.stream().mapToLong(Run::longest).sum();
    return new Merge(
        sorting,
        runs,
        first,
        bound,
        Budget.clamp(free / runs.size(), 2 * frameBytes, MOST_READ_AHEAD));
  }

  /** The files that hold the keys from this one on. */
  Set<SpillFile> filesFrom(List<Run> runs, byte[] first) {
    return runs.stream()
        .flatMap(run -> run.from(run.fenceBefore(first, sorting)).stream())
        .map(SpillRange::file)
        .collect(Collectors.toSet());
  }

  static long bytesOf(List<Run> runs) {
    return runs.stream().mapToLong(Run::bytes).sum();
  }
}
