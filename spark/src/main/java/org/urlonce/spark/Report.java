package org.urlonce.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.urlonce.Job;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.read.KeyCheck;
import org.urlonce.read.Source;

/**
 * What one read of a split found. A task that is run again reports the same again, so the driver
 * counts one report for each split.
 *
 * @param split the split's index
 * @param judged whether this read had the verdicts, and so knows the last three counts
 * @param checksum of all the split's chunks
 * @param records how many it has, blank ones included
 * @param blank how many are blank
 * @param keys whether it has records, and any with a key
 * @param kept how many are kept
 * @param filtered how many the filters took out
 * @param noKey how many of the kept have no key
 */
record Report(
    int split,
    boolean judged,
    long checksum,
    long records,
    long blank,
    KeyCheck.Finding keys,
    long kept,
    long filtered,
    long noKey)
    implements Serializable {

  /** Checks that all reads agree and that there were keys, and sums the reports up. */
  static Totals sum(List<Report> reports, List<Split> splits, Job job, double seconds)
      throws UrlOnceException {
    Map<Integer, Report> best = new TreeMap<>();
    for (Report report : reports) {
      Report other = best.getOrDefault(report.split(), report);
      if (other.checksum() != report.checksum()) {
        throw Source.changed(splits.get(report.split()).file().name());
      }
      best.put(report.split(), other.judged() ? other : report);
    }
    KeyCheck check = new KeyCheck(job.parsing());
    for (Report report : best.values()) {
      Split split = splits.get(report.split());
      if (split.start() == 0) {
        check.begin(split.file().name(), split.file().marks() != Source.MAIN);
      }
      check.add(report.keys(), line -> "");
    }
    check.end();
    List<Report> inputs = best.values().stream().filter(Report::judged).toList();
    return new Totals(
        sum(inputs, Report::records),
        sum(inputs, Report::kept),
        sum(inputs, Report::filtered),
        sum(inputs, Report::blank),
        sum(inputs, Report::noKey),
        "spark",
        0,
        0,
        0,
        seconds);
  }

  private static long sum(List<Report> reports, ToLongFunction<Report> count) {
    return reports.stream().mapToLong(count).sum();
  }
}
