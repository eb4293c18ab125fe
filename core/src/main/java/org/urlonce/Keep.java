package org.urlonce;

import java.io.Serializable;

/**
 * Which occurrences of a key survive. They stay at their own places in the input order.
 *
 * @param rank what makes one better than another
 * @param field the column or JSON path that holds the value to compare, or nothing
 */
public record Keep(Rank rank, String field) implements Serializable {
  public static final Keep FIRST = new Keep(Rank.FIRST, "");
  public static final Keep LAST = new Keep(Rank.LAST, "");

  /** The one whose URL, as it was written, has the fewest bytes. A tie goes to the first. */
  public static final Keep SHORTEST = new Keep(Rank.SHORTEST, "");

  /** The ways to rank occurrences. */
  public enum Rank {
    FIRST,
    LAST,
    SHORTEST,
    MAX,
    MIN
  }

  public Keep {
    if ((rank == Rank.MAX || rank == Rank.MIN) == field.isBlank()) {
      throw new UsageException("--keep takes first, last, shortest, max:FIELD or min:FIELD");
    }
  }

  /**
   * The one with the greatest number or time in a field. A missing value loses, and a tie goes to
   * the first.
   */
  public static Keep max(String field) {
    return new Keep(Rank.MAX, field);
  }

  /** As {@link #max}, with the least. */
  public static Keep min(String field) {
    return new Keep(Rank.MIN, field);
  }

  /** Reads what the command's option takes, such as {@code last} or {@code max:date}. */
  public static Keep parse(String text) {
    String[] words = text.split(":", 2);
    for (Rank rank : Rank.values()) {
      if (rank.name().equalsIgnoreCase(words[0])) {
        return new Keep(rank, words.length > 1 ? words[1] : "");
      }
    }
    throw new UsageException("'" + text + "' is not first, last, shortest, max:FIELD or min:FIELD");
  }

  /** Whether it looks at the records, and not only at their places. */
  public boolean looksAtRecords() {
    return rank != Rank.FIRST && rank != Rank.LAST;
  }
}
