package org.urlonce.format.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.urlonce.work.Workers;

/** A cursor over the rows of one sheet. */
final class Sheet implements Closeable {
  private static final int MOST_COLUMNS = 16_384;
  private static final int MOST_SHARED_LINKS = 1000;

  /** The current row's cells as text, up to the last one that is filled. */
  final List<String> cells = new ArrayList<>();

  /** Which cells are stored as text. A spreadsheet must not take such a cell for a formula. */
  final BitSet texts = new BitSet();

  /** The row's formulas that make links, by their columns. */
  final Map<Integer, LinkFormula> formulas = new TreeMap<>();

  /** Which cells have a formula whose value was not saved. */
  final BitSet unsaved = new BitSet();

  /** A formula that is filled down is stored only in its first cell. These are those for links. */
  private final Map<String, LinkFormula> shared = new HashMap<>();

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
    formulas.clear();
    unsaved.clear();
    rowLength = 0;
    while (isEmpty() && part.nextWithin(dataDepth)) {
      Workers.checkInterrupt();
      row = number(part.get("r"), row + 1);
      for (int own = part.depth(), column = -1; part.nextWithin(own); ) {
        if (part.is("c")) {
          column = columnOf(part.get("r"), column);
          readCell(column);
        }
      }
    }
    if (isEmpty()) {
      part.skipRest();
      return false;
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    part.close();
  }

  /** The current row's text in a column. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  void set(int column, String text, boolean isText) {
    cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), ""));
    cells.set(column, text);
    texts.set(column, isText);
  }

  /** The name of the current row's cell in a column, such as AB12. */
  String nameOf(int column) {
    StringBuilder name = new StringBuilder();
    for (int rest = column; rest >= 0; rest = rest / 26 - 1) {
      name.insert(0, (char) ('A' + rest % 26));
    }
    return name.append(row).toString();
  }

  private boolean isEmpty() {
    return cells.isEmpty() && formulas.isEmpty() && unsaved.isEmpty();
  }

  private void readCell(int column) throws IOException {
    String type = part.get("t");
    int style = number(part.get("s"), 0);
    String value = "";
    boolean isSaved = false;
    boolean hasFormula = false;
    for (int cell = part.depth(); part.nextWithin(cell); ) {
      if (part.is("v") || part.is("is")) {
        value = part.text();
        // Only a text can be empty. Some libraries write an empty value that stands for none.
        isSaved = !value.isEmpty() || type.equals("str") || type.equals("inlineStr");
      } else if (part.is("f")) {
        hasFormula = true;
        readFormula(column);
      }
    }
    unsaved.set(column, hasFormula && !isSaved);
    String text =
        switch (value.isEmpty() ? "str" : type) {
          case "s" -> book.sharedText(number(value.strip(), Integer.MAX_VALUE));
          case "b" -> value.strip().matches("(?i)0|false") ? "FALSE" : "TRUE";
          case "", "n" -> book.numbers.text(value, style);
          default -> value;
        };
    count(text);
    if (!text.isBlank() || text.chars().anyMatch(c -> c != ' ' && c != '\t')) {
      set(column, text, !type.isEmpty() && !type.equals("n"));
    }
  }

  private void readFormula(int column) throws IOException {
    String group = part.get("si");
    String text = part.text();
    count(text);
    LinkFormula link = text.isEmpty() ? shared.get(group) : LinkFormula.of(text);
    if (link != null) {
      formulas.put(column, link);
      if (!group.isEmpty()
          && shared.put(group, link) == null
          && shared.size() > MOST_SHARED_LINKS) {
        // A group is a run of rows, so the old ones have ended.
        shared.keySet().removeIf(old -> number(old, 0) < number(group, 0) - MOST_SHARED_LINKS / 2);
      }
    }
  }

  private void count(String text) throws IOException {
    if ((rowLength += text.length()) > longestRow) {
      throw new IOException(
          "a row has over " + longestRow + " characters; a larger --memory raises that limit");
    }
  }

  /**
   * The column, from 0, of a cell name such as AB12. A cell with no name follows the previous one.
   */
  static int columnOf(String name, int previous) throws IOException {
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
