package org.urlonce.format.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.urlonce.work.Workers;

/** A cursor over the rows of one sheet. */
final class Sheet implements Closeable {
  private static final int MOST_COLUMNS = 16_384;
  private static final Pattern LINK =
      Pattern.compile("(?i)HYPERLINK\\(\\s*+\"([^\"]*+)\"\\s*+[,;)]");

  /** The current row's cells as text, up to the last one that is filled. */
  final List<String> cells = new ArrayList<>();

  /** Which cells are stored as text. A spreadsheet must not take such a cell for a formula. */
  final BitSet texts = new BitSet();

  /** The targets of the row's HYPERLINK formulas. */
  final List<String> links = new ArrayList<>();

  /** The number of the current row. */
  int row;

  private final Part part;

  private final Workbook book;
  private final long longestRow;
  private long rowLength;
  private int dataDepth = -1;

  Sheet(Part part, Workbook book) {
    this.part = part;
    this.book = book;
    this.longestRow = book.share / Long.BYTES;
  }

  /** Moves to the next row that holds something. */
  boolean next() throws IOException {
    if (dataDepth < 0) {
      dataDepth = part.find("sheetData") ? part.depth() : Integer.MAX_VALUE;
    }
    cells.clear();
    texts.clear();
    links.clear();
    rowLength = 0;
    while (cells.isEmpty() && links.isEmpty() && part.nextWithin(dataDepth)) {
      Workers.checkInterrupt();
      row = number(part.get("r"), row + 1);
      for (int own = part.depth(), column = -1; part.nextWithin(own); ) {
        if (part.is("c")) {
          column = columnOf(part.get("r"), column);
          readCell(column);
        }
      }
    }
    if (cells.isEmpty() && links.isEmpty()) {
      part.skipRest();
      return false;
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    part.close();
  }

  private void readCell(int column) throws IOException {
    String type = part.get("t");
    int style = number(part.get("s"), 0);
    String value = "";
    String formula = "";
    for (int cell = part.depth(); part.nextWithin(cell); ) {
      if (part.is("v") || part.is("is")) {
        value = part.text();
      } else if (part.is("f")) {
        formula = part.text();
      }
    }
    String text =
        switch (value.isEmpty() ? "str" : type) {
          case "s" -> book.sharedText(number(value.strip(), Integer.MAX_VALUE));
          case "b" -> value.equals("0") ? "FALSE" : "TRUE";
          case "", "n" -> book.numbers.text(value, style);
          default -> value;
        };
    if (!formula.isEmpty()) {
      LINK.matcher(formula).results().map(link -> link.group(1)).forEach(links::add);
    }
    if ((rowLength += text.length() + formula.length()) > longestRow) {
      throw new IOException(
          "a row has over " + longestRow + " characters; a larger --memory raises that limit");
    }
    if (!text.isBlank()) {
      cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), ""));
      cells.set(column, text);
      texts.set(column, !type.isEmpty() && !type.equals("n"));
    }
  }

  /**
   * The column, from 0, of a cell name such as AB12. A cell with no name follows the previous one.
   */
  private static int columnOf(String name, int previous) throws IOException {
    int column = 0;
    for (int at = 0; at < name.length() && name.charAt(at) >= 'A' && column <= MOST_COLUMNS; at++) {
      column = column * 26 + (name.charAt(at) & 31);
    }
    column = column == 0 ? previous + 1 : column - 1;
    if (column >= MOST_COLUMNS) {
      throw Workbook.damaged("a cell lies past the last column");
    }
    return column;
  }

  static int number(String text, int otherwise) {
    return text.isEmpty() || text.length() > 9 || !text.chars().allMatch(c -> c >= '0' && c <= '9')
        ? otherwise
        : Integer.parseInt(text);
  }
}
