package org.urlonce.split;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Totals;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Slice;
import org.urlonce.read.KeyCheck;
import org.urlonce.read.ReadStats;
import org.urlonce.read.Source;
import org.urlonce.write.Counts;

/**
 * What one read of a split found. A task that is run again reports the same again, so one report of
 * each kind counts for each split.
 *
 * @param split the split's index
 * @param checksum of the notes on its chunks
 * @param keys what the first read found of keys, or null for the second read
 * @param totals its part of the job's
 */
public record Report(int split, int checksum, KeyCheck.@Nullable Finding keys, Totals totals)
    implements Serializable {
  /** Checks that all reads agree and that there were keys, and sums the reports up. */
  public static Totals sum(List<byte[]> reports, SplitPlan plan, double seconds)
      throws IOException {
    Map<Integer, Report> firstReads = new TreeMap<>();
    Map<Integer, Report> secondReads = new HashMap<>();
    Map<Integer, Integer> checksums = new HashMap<>();
    for (byte[] bytes : reports) {
      Report report = Portable.read(bytes, Report.class);
      (report.keys != null ? firstReads : secondReads).put(report.split, report);
      if (checksums.computeIfAbsent(report.split, split -> report.checksum) != report.checksum) {
        throw Source.changed(plan.splits().get(report.split).file().entry().name());
      }
    }
    KeyCheck check = new KeyCheck(plan.job().parsing());
    for (Report report : firstReads.values()) {
      Split split = plan.splits().get(report.split);
      if (split.start() == 0) {
        check.begin(split.file().entry().name(), !split.isInput());
      }
      // A task does not know how many lines come before its split.
      check.add(requireNonNull(report.keys), line -> "");
    }
    check.end();
    List<Totals> all =
        Stream.concat(firstReads.values().stream(), secondReads.values().stream())
            .map(Report::totals)
            .toList();
    ToLongFunction<ToLongFunction<Totals>> sum = count -> all.stream().mapToLong(count).sum();
    return totals(
        sum.applyAsLong(Totals::records),
        sum.applyAsLong(Totals::kept),
        sum.applyAsLong(Totals::filtered),
        sum.applyAsLong(Totals::blank),
        sum.applyAsLong(Totals::noKey),
        seconds);
  }

  static Report ofFirstRead(Split split, Slice notes, ReadStats stats) {
    return new Report(
        split.index(),
        checksum(notes),
        stats.finding(),
        totals(stats.records(), 0, stats.filtered(), stats.blanks(), 0, 0));
  }

  static Report ofSecondRead(Split split, Slice notes, Counts counts) {
    return new Report(
        split.index(),
        checksum(notes),
        null,
        totals(0, counts.kept(), counts.filtered(), 0, counts.noKey(), 0));
  }

  private static Totals totals(
      long records, long kept, long filtered, long blank, long noKey, double seconds) {
    return new Totals(records, kept, filtered, blank, noKey, "spark", 0, 0, 0, seconds);
  }

  private static int checksum(Slice notes) {
    return Checksum.of(notes.array, notes.from, notes.to);
  }
}
