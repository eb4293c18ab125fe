package org.urlonce.format;

import java.util.List;
import org.urlonce.bytes.Slice;

/** Knows what programs and people write in a cell that has no value. */
public final class Nulls {
  private static final int LONGEST = 16;

  /**
   * What SQL consoles and a spreadsheet's failed lookup write. The \N of PostgreSQL and MySQL is
   * checked separately.
   */
  private static final List<String> NULLS = List.of("null", "#n/a");

  private static final List<String> FILLERS = List.of("-", "n/a", "none", "nan", "#getting_data");

  private Nulls() {}

  /** Whether a trimmed cell holds a value, or says that it has none. */
  public static Field.State stateOf(Slice value) {
    byte[] bytes = value.array;
    if (value.isEmpty() || value.length() > LONGEST || "\\nN#-E".indexOf(bytes[value.from]) < 0) {
      return Field.State.VALUE;
    } else if (isOneOf(NULLS, value)
        || (value.length() == 2 && bytes[value.from] == '\\' && bytes[value.from + 1] == 'N')) {
      return Field.State.NULL;
    }
    return isOneOf(FILLERS, value) || isError(value) ? Field.State.FILLER : Field.State.VALUE;
  }

  /**
   * Whether a value is a spreadsheet's error: #REF! or #NAME? and the like in any language, or
   * LibreOffice's Err:502.
   */
  private static boolean isError(Slice value) {
    byte last = value.array[value.to - 1];
    return value.array[value.from] == '#'
        ? value.length() > 3 && (last == '!' || last == '?')
        : value.length() == 7
            && value.array[value.from + 3] == ':'
            && value.toLatin1().matches("Err:[57]\\d\\d");
  }

  private static boolean isOneOf(List<String> words, Slice value) {
    for (String word : words) {
      int same = 0;
      while (word.length() == value.length()
          && same < word.length()
          && Character.toLowerCase(value.array[value.from + same]) == word.charAt(same)) {
        same++;
      }
      if (same == word.length()) {
        return true;
      }
    }
    return false;
  }
}
