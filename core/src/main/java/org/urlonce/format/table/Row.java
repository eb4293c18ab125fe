package org.urlonce.format.table;

import java.util.List;

/**
 * One of a table's first rows, as it reads under one separator.
 *
 * @param start where it starts
 * @param end where its line end starts
 * @param next where the next row starts
 * @param delimiter the separator
 * @param cells its values
 * @param isComment whether its line starts with a hash sign
 */
record Row(int start, int end, int next, byte delimiter, List<String> cells, boolean isComment) {
  int width() {
    return cells.size();
  }

  long filledCells() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  boolean holdsUrl() {
    return cells.stream().anyMatch(cell -> cell.contains("://"));
  }

  /** Whether it holds a URL, a host or a path, and so is no header. */
  boolean isData() {
    return holdsUrl()
        || cells.stream().anyMatch(cell -> cell.startsWith("/"))
        || HostCells.showData(cells);
  }

  /** Whether it could be the header of several columns. */
  boolean isNames() {
    return filledCells() > 1 && !isData();
  }
}
