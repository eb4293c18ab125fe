package org.urlonce.read.check;

import java.io.Serializable;
import org.urlonce.key.Value;

/**
 * An example of the values that rank some records: the first value of the highest {@link
 * Value.Kind} among them.
 *
 * @param kind what it is
 * @param text the value, for a message
 * @param line its line, counted from the line of the first record
 */
public record RankSample(Value.Kind kind, String text, long line) implements Serializable {
  public static final RankSample NONE = new RankSample(Value.Kind.NULL, "", 0);

  /** The fault of a later value that clashes with this one. */
  public String clash(String later) {
    return later
        + " cannot be compared with "
        + text
        + " before it: values are all numbers, or all dates and times";
  }
}
