package org.urlonce.format.workbook;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A formula that calls HYPERLINK. A workbook saves only the text that the link shows.
 *
 * @param targets the targets that the formula spells out
 * @param isComputed whether its target may be a URL that only a spreadsheet can work out
 */
record LinkFormula(List<String> targets, boolean isComputed) {
  private static final Pattern CALL =
      Pattern.compile("(?i)HYPERLINK\\(\\s*+(?:\"([^\"]*+)\"\\s*+([,;)])?)?");

  /** Null for a formula that makes no link. */
  static @Nullable LinkFormula of(String formula) {
    List<String> targets = new ArrayList<>();
    boolean isComputed = false;
    for (Matcher call = CALL.matcher(formula); call.find(); ) {
      if (call.group(2) != null) {
        targets.add(call.group(1));
      } else {
        isComputed |= call.group(1) == null || !call.group(1).matches("(?is)(#|mailto:).*");
      }
    }
    return targets.isEmpty() && !isComputed
        ? null
        : new LinkFormula(targets, isComputed || targets.size() > 1);
  }
}
