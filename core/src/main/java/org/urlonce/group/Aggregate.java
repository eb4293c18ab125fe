package org.urlonce.group;

import org.urlonce.Keep;
import org.urlonce.bytes.Words;

/**
 * How a key's {@link Tally} lies in a table, and how more occurrences are merged into it. It has
 * only as many words as the job needs. All zeros are the tally of no occurrence. For one thread.
 *
 * <pre>
 * state = count, marks, the survivor's position, the two words of its rank
 * </pre>
 */
public final class Aggregate {
  private static final int WITHOUT_SURVIVOR = 2;
  private static final int WITHOUT_RANK = 3;
  private static final int WHOLE = 5;

  private final Keep keep;
  private final int words;
  private final Tally sum = new Tally();

  private Aggregate(Keep keep, int words) {
    this.keep = keep;
    this.words = words;
  }

  /** One that finds the survivor. */
  public static Aggregate of(Keep keep) {
    return new Aggregate(keep, keep.looksAtRecords() ? WHOLE : WITHOUT_RANK);
  }

  /** One for keys whose survivors are written as they come. */
  public static Aggregate ofCountAndMarks() {
    return new Aggregate(Keep.FIRST, WITHOUT_SURVIVOR);
  }

  public int words() {
    return words;
  }

  /** The tally that lies here, until the next call. */
  public Tally read(byte[] table, int at) {
    sum.set(
        words > WITHOUT_SURVIVOR ? word(table, at, 2) : 0, word(table, at, 0), word(table, at, 1));
    return words == WHOLE ? sum.rank(word(table, at, 3), word(table, at, 4)) : sum;
  }

  public void write(Tally tally, byte[] table, int at) {
    Words.setLong(table, at, tally.count);
    Words.setLong(table, at + Long.BYTES, tally.marks);
    if (words > WITHOUT_SURVIVOR) {
      Words.setLong(table, at + 2 * Long.BYTES, tally.position);
    }
    if (words == WHOLE) {
      Words.setLong(table, at + 3 * Long.BYTES, tally.rankHigh);
      Words.setLong(table, at + 4 * Long.BYTES, tally.rankLow);
    }
  }

  /**
   * Adds occurrences to the tally that lies here. Returns whether the survivor is now one of those.
   */
  public boolean merge(Tally more, byte[] table, int at) {
    boolean wins = read(table, at).absorb(more, keep);
    write(sum, table, at);
    return wins;
  }

  /** The tally that was read or merged last. */
  public Tally last() {
    return sum;
  }

  private static long word(byte[] table, int at, int index) {
    return Words.getLong(table, at + index * Long.BYTES);
  }
}
