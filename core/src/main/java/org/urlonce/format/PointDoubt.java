package org.urlonce.format;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * Finds out whether the points in a column of numbers may part thousands, as in a German 1.200. One
 * value such as 0.25 settles that they do not.
 */
public final class PointDoubt implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int GROUP = 3;

  /** The first value whose point may part thousands. */
  private @Nullable String example;

  private boolean isSettled;

  /** Whether a value has no point, or the file is written as is usual with a decimal comma. */
  private boolean hasGrounds;

  PointDoubt(boolean suggestsComma) {
    hasGrounds = suggestsComma;
  }

  /** For a column of which nothing is known yet. */
  public PointDoubt() {}

  /** Looks at a value that is not empty. A value that is stored as a number is no text. */
  public void add(Slice value, boolean isText) {
    int point = isSettled ? value.to : value.find('.');
    if (point == value.to) {
      hasGrounds = true;
    } else if (isText) {
      byte[] bytes = value.array;
      int start = value.from + (bytes[value.from] == '-' || bytes[value.from] == '+' ? 1 : 0);
      int end = afterDigits(value, point + 1);
      boolean mayPart =
          point > start
              && point - start <= GROUP
              && bytes[start] != '0'
              && afterDigits(value, start) == point
              && end - point == GROUP + 1
              && (end == value.to || (bytes[end] | 0x20) != 'e');
      isSettled = !mayPart && end > point + 1;
      example = mayPart && example == null ? Field.show(value) : example;
    }
  }

  /** What this column and some more of it show together. */
  PointDoubt and(PointDoubt later) {
    PointDoubt both = new PointDoubt(hasGrounds || later.hasGrounds);
    both.example = example != null ? example : later.example;
    both.isSettled = isSettled || later.isSettled;
    return both;
  }

  /** Once all values of a file are in: the message for the user, or null if there is no doubt. */
  public @Nullable String fault(String field) {
    return example == null || isSettled || !hasGrounds
        ? null
        : "the point of "
            + example
            + " in "
            + field
            + " may part thousands; give --decimal , if it does, and --decimal . if not";
  }

  private static int afterDigits(Slice value, int at) {
    while (at < value.to && value.array[at] >= '0' && value.array[at] <= '9') {
      at++;
    }
    return at;
  }
}
