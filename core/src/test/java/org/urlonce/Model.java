package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.urlonce.Scenario.Row;

/** What a scenario must write, worked out in the plainest way. */
final class Model {
  /** A record that is kept, with its input's index and the number of its key's occurrences. */
  record Kept(int input, Row row, int count, BigDecimal sum) {}

  final List<Kept> kept = new ArrayList<>();
  final List<Row> duplicates = new ArrayList<>();

  /** For each record that is not written: its file, its line and the reason. */
  final List<String> removed = new ArrayList<>();

  final Map<Reason, Long> reasons = new EnumMap<>(Reason.class);

  private final Scenario scenario;

  Model(Scenario scenario) {
    this.scenario = scenario;
    Map<String, List<Row>> byKey = new HashMap<>();
    scenario.inputs.stream()
        .flatMap(List::stream)
        .filter(Row::passes)
        .forEach(row -> byKey.computeIfAbsent(row.key(), key -> new ArrayList<>()).add(row));
    Map<String, BigDecimal> sums = new HashMap<>();
    byKey.forEach(
        (key, rows) ->
            sums.put(key, rows.stream().map(Row::score).reduce(BigDecimal.ZERO, BigDecimal::add)));
    Set<Row> survivors = Collections.newSetFromMap(new IdentityHashMap<>());
    for (List<Row> rows : byKey.values()) {
      if (scenario.keep.equals(Keep.LAST)) {
        Collections.reverse(rows);
      }
      rows.sort(Comparator.comparing(Row::rank, Comparator.nullsLast(Comparator.reverseOrder())));
      rows.stream().limit(scenario.limit).forEach(survivors::add);
    }
    for (int input = 0; input < scenario.inputs.size(); input++) {
      for (Row row : scenario.inputs.get(input)) {
        int count = row.key() == null || !row.passes() ? 1 : byKey.get(row.key()).size();
        Reason reason =
            !row.passes()
                ? row.filteredBy()
                : row.key() != null && !survivors.contains(row)
                    ? Reason.DUPLICATE
                    : reasonAgainst(row.key(), count);
        if (reason == null) {
          kept.add(
              new Kept(input, row, count, row.key() == null ? row.score() : sums.get(row.key())));
          continue;
        } else if (reason == Reason.DUPLICATE) {
          duplicates.add(row);
        } else {
          reasons.merge(reason, 1L, Long::sum);
        }
        removed.add("input-" + input + "\t" + row.lineNumber() + "\t" + reason);
      }
    }
    if (!scenario.order.equals(Order.INPUT)) {
      kept.sort(order());
    }
    if (scenario.reverse) {
      Collections.reverse(kept);
    }
  }

  /** A custom sort key, as a caller might give one. It has ties, empty results and zero bytes. */
  static byte[] lastTwoBytes(byte[] key) {
    return Arrays.copyOfRange(key, Math.max(0, key.length - key.length % 3), key.length);
  }

  String header() {
    return scenario.printKey
        ? ""
        : (scenario.count && scenario.format.isTable() ? "count" + scenario.delimiter() : "")
            + (scenario.sums && scenario.format.isTable()
                ? "sum_" + scenario.scoreField() + scenario.delimiter()
                : "")
            + keyedHeader();
  }

  String keyedHeader() {
    return (scenario.addKey && scenario.format.isTable()
            ? "urlonce_key" + scenario.delimiter()
            : "")
        + scenario.header();
  }

  /** A record as it was read, with its key if the scenario adds keys to the output. */
  String keyedLine(Row row) {
    String key = requireNonNullElse(row.key(), "");
    if (scenario.format == Format.PARQUET && scenario.printKey) {
      return keyLine(row);
    }
    return !scenario.addKey
        ? row.line()
        : switch (scenario.format) {
          case CSV ->
              (key.matches("(?s).*[,\"\r\n].*") ? scenario.quoted(key) : key) + "," + row.line();
          case TSV -> key.replace("\t", "%09") + "\t" + row.line();
          case JSONL ->
              "{\"urlonce_key\":"
                  + (row.key() == null ? "null" : json(key))
                  + ","
                  + row.line().substring(1);
          default -> key + "\t" + row.line();
        };
  }

  private static String json(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\u000a")
            .replace("\r", "\\u000d")
            .replace("\t", "\\u0009")
        + '"';
  }

  String line(Kept record) {
    String key = record.row().key();
    if (scenario.printKey) {
      return key == null ? "" : totals(record, "\t") + keyLine(record.row());
    }
    return totals(record, scenario.delimiter()) + keyedLine(record.row());
  }

  private String keyLine(Row row) {
    return Scenario.text(row.key())
        + (scenario.addKey ? "\t" + Scenario.text(row.written()) : "")
        + "\n";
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

  private Reason reasonAgainst(String key, int count) {
    if (scenario.excluded.stream().anyMatch(list -> list.contains(key))) {
      return Reason.EXCLUDE;
    } else if (!scenario.intersected.stream().allMatch(list -> list.contains(key))) {
      return Reason.INTERSECT;
    } else if (scenario.only == (count == 1 ? Only.REPEATED : Only.ONCE)) {
      return Reason.ONLY;
    }
    return scenario.history != null && scenario.history.committed.contains(key)
        ? Reason.SEEN
        : null;
  }

  private String totals(Kept record, String separator) {
    return (scenario.count ? record.count() + separator : "")
        + (scenario.sums ? record.sum().stripTrailingZeros().toPlainString() + separator : "");
  }

  private Comparator<Kept> order() {
    Comparator<Kept> byKey = Comparator.comparing(record -> record.row().key());
    Comparator<Kept> first = byKey;
    if (scenario.order.equals(Order.COUNT)) {
      first = Comparator.comparing(record -> -record.count());
    } else if (scenario.order.equals(Order.HOST)) {
      first =
          Comparator.comparing(
              record ->
                  Arrays.asList(null, "a.example", "www.a.example", "b.example")
                      .indexOf(Scenario.hostOf(record.row().key())));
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
