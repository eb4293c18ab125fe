package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Names;
import org.urlonce.format.Prefix;
import org.urlonce.key.KeyKind;

/**
 * Finds the header of a table. The comment lines at the top of a file are called its banner. The
 * header may be below the banner and below title rows, or may be one of the banner's lines.
 */
final class HeaderSearch {
  /**
   * Title rows are few, and seldom hold URLs. So the data has surely begun after this many rows
   * with URLs, and the search for the first row of data gives up after this many rows.
   */
  private static final int MOST_TITLES = 10;

  private final Rows rows;
  private final List<Row> banner = new ArrayList<>();

  /** The first row below the banner. */
  final @Nullable Row first;

  HeaderSearch(Rows rows) throws IOException, BadRecordException {
    this.rows = rows;
    Row row = rows.widestFrom(rows.top);
    for (;
        row != null && row.isComment() && row.next() < Prefix.MOST_BYTES;
        row = rows.widestFrom(row.next())) {
      banner.add(row);
    }
    this.first = row;
  }

  /** The header row that holds the first of {@code names}, or null. */
  @Nullable Row byNames(List<String> names) throws IOException, BadRecordException {
    Row inBanner = inBanner(row -> names.stream().allMatch(name -> holds(row, name)));
    Row row = first;
    for (int seen = 0, data = 0;
        row != null && Rows.isSearched(row, seen) && data < MOST_TITLES;
        seen++) {
      Row found = readingWith(names.get(0), row);
      if (found != null) {
        return unlessTitle(found, names.get(0));
      } else if (inBanner != null && row.isData()) {
        break;
      }
      data += row.holdsUrl() ? 1 : 0;
      row = rows.widestFrom(row.next());
    }
    return inBanner != null ? inBanner : inBanner(each -> holds(each, names.get(0)));
  }

  /** The first row of names that is as wide as the data below it, or null. */
  @Nullable Row aboveData() throws IOException, BadRecordException {
    List<Row> above = new ArrayList<>();
    Row data = firstData(above);
    if (data == null) {
      return null;
    }
    for (Row row : above) {
      if (row.isNames() && isAsWide(row, data)) {
        return row;
      }
    }
    return !above.isEmpty()
        ? null
        : inBanner(row -> row.isNames() && !isProse(row) && isAsWide(row, data));
  }

  /** The header of a file that is known to be a table, or null if it has none. */
  @Nullable Row byShape() throws IOException, BadRecordException {
    Row header = aboveData();
    if (header != null || first == null || first.isData()) {
      return header;
    }
    // A spreadsheet's first column may be named with a bare hash sign.
    Row numbered =
        inBanner(row -> row.cells().get(0).equals("#") && row.isNames() && isAsWide(row, first));
    Row names = likeliest();
    return numbered != null
        ? numbered
        : names != null && firstData(new ArrayList<>()) != null ? names : first;
  }

  /**
   * The most likely header: the first row above the data that has several names, or else a header
   * in the banner, or else the first row.
   */
  @Nullable Row likeliest() throws IOException, BadRecordException {
    List<Row> above = new ArrayList<>();
    Row data = firstData(above);
    Row named = data != null && above.isEmpty() ? aboveData() : null;
    return above.stream().filter(Row::isNames).findFirst().orElse(named != null ? named : first);
  }

  /**
   * The first row of data, or null if none is near the top. The rows before it are added to {@code
   * above}.
   */
  @Nullable Row firstData(List<Row> above) throws IOException, BadRecordException {
    for (Row row = first;
        row != null && above.size() < MOST_TITLES && Rows.isSearched(row, above.size());
        row = rows.widestFrom(row.next())) {
      if (row.isData() && !isTitle(row)) {
        return row;
      }
      above.add(row);
    }
    return null;
  }

  /** Whether a comment reads as a sentence, with spaces between its words and after its commas. */
  private boolean isProse(Row comment) {
    return rows.text(comment.start(), comment.end()).contains(", ")
        && comment.cells().stream().anyMatch(cell -> cell.indexOf(' ', 2) > 0);
  }

  /**
   * Whether a row that looks like data is a title that names the site. Such a title has one or two
   * cells, and a wider row of names follows it.
   */
  private boolean isTitle(Row data) throws IOException, BadRecordException {
    boolean startsWithUrl =
        KeyKind.ofStart(Slice.of(data.cells().get(0).getBytes(UTF_8))) != KeyKind.OTHER;
    if (data.filledCells() > (startsWithUrl ? 1 : 2)) {
      return false;
    }
    Row row = rows.widestFrom(data.next());
    for (int seen = 0; row != null && seen < MOST_TITLES && !row.isData(); seen++) {
      if (row.isNames()
          && (row.width() > data.width()
              || (!startsWithUrl && row.filledCells() > data.filledCells()))) {
        Row below = rows.from(row.next(), row.delimiter());
        return below != null && below.isData() && below.width() == row.width();
      }
      row = rows.widestFrom(row.next());
    }
    return false;
  }

  /**
   * The last line of the banner that passes {@code suits} and is as wide as the first row. If none
   * is that wide, the last line that passes, or null.
   */
  private @Nullable Row inBanner(Suits suits) throws IOException, BadRecordException {
    Row best = null;
    for (int line = banner.size() - 1; line >= 0; line--) {
      for (Row reading : rows.readingsOfComment(banner.get(line))) {
        if (suits.test(reading)) {
          if (first != null && isAsWide(reading, first)) {
            return reading;
          }
          best =
              best == null || (reading.end() == best.end() && reading.width() > best.width())
                  ? reading
                  : best;
        }
      }
    }
    return best;
  }

  /**
   * Returns {@code found}, unless it is a title that happens to hold the column's name. The header
   * is then a later row with that name, just above the URLs. To keep a pipe from waiting, only the
   * next row is checked unless {@code found} looks like a title.
   */
  private Row unlessTitle(Row found, String name) throws IOException, BadRecordException {
    int ahead = found.holdsUrl() || found.cells().contains("") ? Rows.MOST_SEARCHED : 1;
    Row row = found;
    for (int seen = 0; seen < ahead && Rows.isSearched(row, seen); seen++) {
      row = rows.widestFrom(row.next());
      if (row == null || row.holdsUrl()) {
        break;
      }
      Row later = readingWith(name, row);
      if (later != null && !later.cells().equals(found.cells())) {
        Row data = rows.from(later.next(), later.delimiter());
        if (data != null && data.holdsUrl()) {
          return later;
        }
      }
    }
    return found;
  }

  private @Nullable Row readingWith(String name, Row row) throws IOException, BadRecordException {
    return Rows.widest(
        rows.readings(row.start()).stream().filter(each -> holds(each, name)).toList());
  }

  private boolean isAsWide(Row names, Row data) throws IOException, BadRecordException {
    Row reading = rows.from(data.start(), names.delimiter());
    return reading != null && reading.width() == names.width();
  }

  private static boolean holds(Row row, String name) {
    return Names.hold(name, row.cells());
  }

  private interface Suits {
    boolean test(Row row) throws IOException, BadRecordException;
  }
}
