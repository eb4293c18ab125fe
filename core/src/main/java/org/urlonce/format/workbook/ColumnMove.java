package org.urlonce.format.workbook;

import java.io.Serializable;

/**
 * Where some neighbouring columns of a sheet go in a table. Columns count from 0.
 *
 * @param from the first of them in the sheet
 * @param to the first of them in the table
 * @param count how many they are
 */
record ColumnMove(int from, int to, int count) implements Serializable {
  /** All columns stay where they are. */
  static final ColumnMove NONE = new ColumnMove(0, 0, Integer.MAX_VALUE);
}
