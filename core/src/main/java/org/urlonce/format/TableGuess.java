package org.urlonce.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.format.Rows.Row;

/**
 * Whether a list whose name and content don't tell is a table or a plain list. Where it looks like
 * a table that lacks the key, it counts as one, so that it is refused and does not exclude nothing.
 */
final class TableGuess {
  /** So many rows of one width are no chance. */
  private static final int STEADY_ROWS = 8;

  private final TableHead head;
  private final List<String> keys;
  private final @Nullable Table inputs;

  /** The inputs' layout is null unless it is known and is a table. */
  TableGuess(TableHead head, List<String> keys, @Nullable Table inputs) {
    this.head = head;
    this.keys = keys;
    this.inputs = inputs;
  }

  /** Looks at a list, in which numbered keys stand for columns only if it is {@code numbered}. */
  boolean fits(String file, boolean numbered) throws IOException, BadRecordException {
    Row first = head.firstRow();
    if (first == null) {
      return false;
    }
    Row top = head.belowTitles(first);
    boolean named = !keys.isEmpty() && TableHead.number(keys.get(0)) < 0;
    if ((named && namesKey(first)) || isHeader(top)) {
      return true;
    } else if (keys.isEmpty()) {
      return inputs != null
          && !inputs.header().row().isEmpty()
          && inputs.names().equals(first.cells());
    }
    Row row =
        inputs == null || top.delimiter() == '\t'
            ? top
            : requireNonNull(head.rows().at(top.start(), inputs.dialect().delimiter()));
    boolean likeInputs = inputs != null && row.cells().size() == inputs.names().size();
    if (named) {
      return likeInputs && !isPrintedKey(row) && rowsAsWide(row) > 1;
    }
    return numbered
        && (likeInputs
            ? !isPrintedKey(row) || requireNonNull(inputs).dialect().delimiter() == '\t'
            : hasNumberedKeys(file, row));
  }

  private boolean namesKey(Row first) throws IOException, BadRecordException {
    Row header = head.rowThatNames(keys.get(0), first);
    return header != null
        && !header.holdsUrl()
        && (header.cells().size() > 1 || header.start() == first.start());
  }

  /** Several names above a row of data. With no key, only a URL in that row is proof enough. */
  private boolean isHeader(Row top) throws IOException, BadRecordException {
    boolean oneLine = top.cells().stream().noneMatch(cell -> cell.contains("\n"));
    if (top.isData()
        || !oneLine
        || top.filledCells() < 2
        || isPrintedKey(top)
        || rowsAsWide(top) < 2) {
      return false;
    }
    return requireNonNull(head.rows().nextAfter(top.next(), top.delimiter())).holdsUrl()
        || (!keys.isEmpty()
            && top.cells().stream()
                .allMatch(Pattern.compile("[\\p{L}\\p{N} _().-]*").asMatchPredicate()));
  }

  /** For rows with no header, that are not known to be as wide as the inputs'. */
  private boolean hasNumberedKeys(String file, Row row) throws IOException, BadRecordException {
    int width = row.cells().size();
    if (width < 2
        || isPrintedKey(row)
        || keys.stream().anyMatch(key -> TableHead.number(key) > width)) {
      return false;
    } else if (row.delimiter() == '\t' || !row.cells().get(0).contains("://")) {
      return true;
    }
    // The separators may be commas in URLs.
    int steady = rowsAsWide(row);
    if (inputs != null && steady > 1) {
      throw new UrlOnceException(
          file + ": it may be a table or a plain list; say which with --list-format");
    }
    return inputs == null && steady > 0;
  }

  private boolean isPrintedKey(Row row) {
    return row.delimiter() == '\t' && row.cells().size() == keys.size();
  }

  /**
   * How many rows from this one on were looked at, or 0 unless they all have the same several
   * cells.
   */
  private int rowsAsWide(Row first) throws IOException, BadRecordException {
    int count = 0;
    for (Row row = first;
        row != null && count < STEADY_ROWS;
        row = head.rows().nextAfter(row.next(), first.delimiter()), count++) {
      if (row.cells().size() != first.cells().size() || row.cells().size() < 2) {
        return 0;
      }
    }
    return count;
  }
}
