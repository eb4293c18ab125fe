package org.urlonce.split;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KindHistogram;
import org.urlonce.key.Reasons;
import org.urlonce.read.check.KeyCheck;
import org.urlonce.read.check.ListCheck;
import org.urlonce.read.chunk.ReadStats;
import org.urlonce.read.source.Source;
import org.urlonce.write.Counts;

/**
 * What one read of a split found. A task that is run again reports the same again, so one report of
 * each kind counts for each split.
 *
 * @param split the split's index
 * @param checksum of the index of its chunks
 * @param keys what the first read found of keys, or null for the second read
 * @param histogram the kinds of the keys that the first read found
 * @param totals the split's part of the job's totals
 */
public record Report(
    int split,
    int checksum,
    KeyCheck.@Nullable Finding keys,
    KindHistogram histogram,
    Totals totals)
    implements Serializable {
  /** From a task that compares keys: the marks of the lists that have matched. */
  record Matches(long marks) implements Serializable {}

  /** Checks that all reads agree and that there were keys, and sums the reports up. */
  public static Totals sum(List<byte[]> reports, SplitPlan plan, double seconds)
      throws IOException {
    Map<Integer, Report> firstReads = new TreeMap<>();
    Map<Integer, Report> secondReads = new HashMap<>();
    Map<Integer, Integer> checksums = new HashMap<>();
    long matched = 0;
    for (byte[] bytes : reports) {
      Serializable any = Serialization.read(bytes, Serializable.class);
      if (!(any instanceof Report report)) {
        matched |= ((Matches) any).marks();
        continue;
      }
      (report.keys != null ? firstReads : secondReads).put(report.split, report);
      if (checksums.computeIfAbsent(report.split, split -> report.checksum) != report.checksum) {
        throw Source.changed(plan.splits().get(report.split).file().name());
      }
    }
    KeyCheck check = new KeyCheck(plan.job().parsing(), plan.job().listener());
    for (Report report : firstReads.values()) {
      Split split = plan.splits().get(report.split);
      if (split.start() == 0) {
        check.begin(split.file().name(), !split.isInput());
      }
      // A task does not know how many lines come before its split.
      check.add(requireNonNull(report.keys), line -> "");
    }
    check.end();
    checkLists(firstReads.values(), matched, plan);
    List<Totals> all =
        Stream.concat(firstReads.values().stream(), secondReads.values().stream())
            .map(Report::totals)
            .toList();
    ToLongFunction<ToLongFunction<Totals>> sum = count -> all.stream().mapToLong(count).sum();
    Reasons filtered = new Reasons();
    all.forEach(part -> part.filteredBy().forEach(filtered::add));
    return totals(
        sum.applyAsLong(Totals::records),
        sum.applyAsLong(Totals::kept),
        filtered,
        sum.applyAsLong(Totals::blank),
        sum.applyAsLong(Totals::noKey),
        seconds);
  }

  /**
   * Checks that each list can match. The lists' splits come last in the plan, but must be counted
   * first.
   */
  private static void checkLists(Collection<Report> firstReads, long matched, SplitPlan plan)
      throws UrlOnceException {
    ListCheck lists =
        new ListCheck(plan.job().checksLists(), plan.job().parsing(), plan.job().listener());
    int inputs = plan.inputs().size();
    for (Report report :
        firstReads.stream().sorted(Comparator.comparing(each -> each.split < inputs)).toList()) {
      Split.File file = plan.splits().get(report.split).file();
      lists.add(file.name(), file.marks(), report.histogram);
    }
    lists.matched(matched);
    lists.end();
  }

  static Report ofFirstRead(
      Split split, Slice chunkIndex, ReadStats stats, KindHistogram histogram) {
    return new Report(
        split.index(),
        checksum(chunkIndex),
        stats.finding(),
        histogram,
        totals(stats.records(), 0, stats.filtered(), stats.blanks(), 0, 0));
  }

  static Report ofSecondRead(Split split, Slice chunkIndex, Counts counts) {
    return new Report(
        split.index(),
        checksum(chunkIndex),
        null,
        new KindHistogram(0),
        totals(0, counts.kept(), counts.filtered(), 0, counts.noKey(), 0));
  }

  private static Totals totals(
      long records, long kept, Reasons filtered, long blank, long noKey, double seconds) {
    return new Totals(records, kept, filtered.toMap(), blank, noKey, "spark", 0, 0, 0, seconds);
  }

  private static int checksum(Slice chunkIndex) {
    return Checksum.of(chunkIndex.array, chunkIndex.from, chunkIndex.to);
  }
}
