package org.urlonce.format.table;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a row with a host name from a header, whose names may hold dots too, as page.title does.
 */
final class HostCells {
  private static final Pattern HOST =
      Pattern.compile(
          "(?i)(?:[\\p{L}\\p{N}_-]{1,63}\\.){1,12}(\\p{L}{2,24}|xn--[a-z0-9-]+)\\.?(?::\\d+)?([/?].*)?");
  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}([:/].*)?");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  /**
   * Top-level domains that a column's name is unlikely to end in. Two-letter endings count, except
   * for a few such as id and ip that are common in names.
   */
  private static final Pattern TOP_LEVEL =
      Pattern.compile(
          "(?i)com|org|net|edu|gov|mil|biz|xyz|example|xn--.*|(?!id|ip|ts|no|nr|ms|os|ok|to|at|by|of|on|ua)[a-z]{2}|[^\\x00-\\x7F]{2}");

  private HostCells() {}

  /**
   * Whether some cell is surely a host name or address, or looks like a host name in a row that
   * also has a number.
   */
  static boolean showData(List<String> cells) {
    boolean hasNumber = cells.stream().anyMatch(NUMBER.asMatchPredicate());
    for (String cell : cells) {
      Matcher host = HOST.matcher(cell);
      boolean isHost =
          host.matches()
              && (hasNumber
                  || host.group(2) != null
                  || cell.startsWith("www.")
                  || TOP_LEVEL.matcher(host.group(1)).matches());
      if (isHost || ADDRESS.matcher(cell).matches()) {
        return true;
      }
    }
    return false;
  }
}
