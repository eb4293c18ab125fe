package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.urlonce.Scenario.Row;

/** What a scenario must write, worked out in the plainest way. */
final class Model {
  /** A record that is kept, with its input's index and the number of its key's occurrences. */
  record Kept(int input, Row row, int count) {}

  final List<Kept> kept = new ArrayList<>();
  final List<Row> duplicates = new ArrayList<>();
  int filtered;

  private final Scenario scenario;

  Model(Scenario scenario) {
    this.scenario = scenario;
    Map<String, Integer> counts = new HashMap<>();
    scenario.inputs.forEach(rows -> rows.forEach(row -> counts.merge(row.key(), 1, Integer::sum)));
    Map<String, Integer> met = new HashMap<>();
    for (int input = 0; input < scenario.inputs.size(); input++) {
      for (Row row : scenario.inputs.get(input)) {
        int count = row.key() == null ? 1 : counts.get(row.key());
        int occurrence = row.key() == null ? 1 : met.merge(row.key(), 1, Integer::sum);
        if (occurrence != (scenario.keep == Keep.FIRST ? 1 : count)) {
          duplicates.add(row);
        } else if (passes(row.key(), count)) {
          kept.add(new Kept(input, row, count));
        } else {
          filtered++;
        }
      }
    }
    if (!scenario.order.equals(Order.INPUT)) {
      kept.sort(order());
    }
    if (scenario.reverse) {
      Collections.reverse(kept);
    }
  }

  /** An order of a caller's own, with ties, empty results and zero bytes. */
  static byte[] lastTwoBytes(byte[] key) {
    return Arrays.copyOfRange(key, Math.max(0, key.length - key.length % 3), key.length);
  }

  String header() {
    return scenario.printKey
        ? ""
        : (scenario.count && scenario.format.isTable() ? "count" + scenario.delimiter() : "")
            + scenario.header();
  }

  String line(Kept record) {
    String key = record.row().key();
    if (scenario.printKey) {
      return key == null
          ? ""
          : (scenario.count ? record.count() + "\t" : "") + Scenario.text(key) + "\n";
    }
    return (scenario.count ? record.count() + scenario.delimiter() : "") + record.row().line();
  }

  String output(Predicate<Kept> wanted) {
    return header() + kept.stream().filter(wanted).map(this::line).collect(Collectors.joining());
  }

  List<String> parts(int size) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder(header());
    for (Kept record : kept) {
      if (part.length() + line(record).length() > size) {
        parts.add(part.toString());
        part = new StringBuilder(header());
      }
      part.append(line(record));
    }
    parts.add(part.toString());
    return parts;
  }

  private boolean passes(String key, int count) {
    return (scenario.only != Only.ONCE || count == 1)
        && (scenario.only != Only.REPEATED || count > 1)
        && scenario.excluded.stream().noneMatch(list -> list.contains(key))
        && scenario.intersected.stream().allMatch(list -> list.contains(key))
        && (scenario.history == null || !scenario.history.committed.contains(key));
  }

  private Comparator<Kept> order() {
    Comparator<Kept> byKey = Comparator.comparing(record -> record.row().key());
    Comparator<Kept> first = byKey;
    if (scenario.order.equals(Order.COUNT)) {
      first = Comparator.comparing(record -> -record.count());
    } else if (scenario.order instanceof Order.Custom) {
      first =
          Comparator.comparing(
              record -> lastTwoBytes(record.row().key().getBytes(ISO_8859_1)),
              Arrays::compareUnsigned);
    }
    Comparator<Kept> withKeys = first.thenComparing(byKey);
    return Comparator.comparing(
        (Kept record) -> record.row().key() == null ? null : record,
        Comparator.nullsFirst(withKeys));
  }
}
