package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.urlonce.format.Names;
import org.urlonce.format.table.Table;

/** The columns of several sheets as those of one table. They are matched by their names. */
final class JoinedHeader {
  private static final int MOST_COLUMNS = 1 << 15;

  final List<String> names = new ArrayList<>();

  /** The columns of the job's fields, as {@link Table#columns} has them. */
  final List<Integer> columns = new ArrayList<>();

  private final Map<String, List<Integer>> byName = new HashMap<>();

  /** The names of a sheet's columns, up to the last that has a name. */
  static List<String> namesOf(Table sheet) {
    List<String> own =
        sheet.headerValues().stream()
            .map(name -> name.length == 0 ? "" : new String(name, UTF_8))
            .toList();
    int count = own.size();
    while (count > 0 && own.get(count - 1).isEmpty() && !sheet.columns().contains(count - 1)) {
      count--;
    }
    return own.subList(0, count);
  }

  /**
   * Adds those columns of a sheet that the table lacks, and says where all its named columns go. A
   * field of the job has one column, under whichever of its names.
   */
  List<ColumnMove> add(List<String> own, List<Integer> fields) throws IOException {
    List<ColumnMove> moves = new ArrayList<>();
    BitSet placed = new BitSet();
    BitSet taken = new BitSet();
    for (int field = 0; field < columns.size(); field++) {
      ColumnMove move = new ColumnMove(fields.get(field), columns.get(field), 1);
      if (move.from() >= 0 && move.to() >= 0 && !moves.contains(move)) {
        if (taken.get(move.to())) {
          throw new IOException(
              "two fields share a column in one sheet and not in another; name one sheet after a slash");
        }
        moves.add(move);
        placed.set(move.from());
        taken.set(move.to());
      }
    }
    Map<String, Iterator<Integer>> unused = new HashMap<>();
    for (int from = placed.nextClearBit(0);
        from < own.size();
        from = placed.nextClearBit(from + 1)) {
      Iterator<Integer> known =
          unused.computeIfAbsent(
              Names.fold(own.get(from)),
              name -> List.copyOf(byName.getOrDefault(name, List.of())).iterator());
      extend(moves, from, columnFor(own.get(from), known, taken));
    }
    for (int field = 0; field < fields.size(); field++) {
      if (field == columns.size()) {
        columns.add(-1);
      }
      columns.set(
          field, columns.get(field) >= 0 ? columns.get(field) : placeOf(fields.get(field), moves));
    }
    return List.copyOf(moves);
  }

  /** The next of the {@code known} columns with this name that is not taken, or else a new one. */
  private int columnFor(String name, Iterator<Integer> known, BitSet taken) throws IOException {
    while (known.hasNext()) {
      int column = known.next();
      if (!taken.get(column)) {
        return column;
      }
    }
    if (names.size() == MOST_COLUMNS) {
      throw new IOException(
          "its sheets have over "
              + MOST_COLUMNS
              + " different columns; name one sheet after a slash");
    }
    byName.computeIfAbsent(Names.fold(name), any -> new ArrayList<>()).add(names.size());
    names.add(name);
    return names.size() - 1;
  }

  private static void extend(List<ColumnMove> moves, int from, int to) {
    ColumnMove last = moves.isEmpty() ? null : moves.get(moves.size() - 1);
    if (last != null && last.from() + last.count() == from && last.to() + last.count() == to) {
      moves.set(moves.size() - 1, new ColumnMove(last.from(), last.to(), last.count() + 1));
    } else {
      moves.add(new ColumnMove(from, to, 1));
    }
  }

  private static int placeOf(int own, List<ColumnMove> moves) {
    return moves.stream()
        .filter(move -> move.from() <= own && own < move.from() + move.count())
        .mapToInt(move -> move.to() + own - move.from())
        .findFirst()
        .orElse(-1);
  }
}
