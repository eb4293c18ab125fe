package org.urlonce.group;

import org.urlonce.Keep;
import org.urlonce.bytes.Words;
import org.urlonce.key.Decimals;
import org.urlonce.settings.JobSettings;

/**
 * How a key's {@link Tally} is laid out in a table, and how more occurrences are merged into it. It
 * has only as many words as the job needs. All zeros are the tally of no occurrence. For one
 * thread.
 *
 * <pre>
 * state = count, marks, the survivor's position, the two words of its rank, the sums
 * </pre>
 */
public final class Aggregate {
  private static final int WITHOUT_SURVIVOR = 2;
  private static final int WITHOUT_RANK = 3;
  private static final int WITH_RANK = 5;

  private final Keep keep;
  private final boolean firstWins;
  private final int beforeSums;
  private final int sumWords;
  private final Tally sum = new Tally();

  /**
   * What a job's tallies hold beside their counts and marks.
   *
   * @param keep which occurrence survives
   * @param sums how many fields are added up
   */
  public record Shape(Keep keep, int sums) {
    public static Shape of(JobSettings job) {
      return new Shape(job.selection().keep(), job.parsing().fields().sums().size());
    }
  }

  private Aggregate(Keep keep, int beforeSums, int sumWords) {
    this.keep = keep;
    this.firstWins = keep.equals(Keep.FIRST) && sumWords == 0;
    this.beforeSums = beforeSums;
    this.sumWords = sumWords;
  }

  /** An aggregate that keeps track of the survivor. */
  public static Aggregate of(Shape shape) {
    return new Aggregate(
        shape.keep(),
        shape.keep().looksAtRecords() ? WITH_RANK : WITHOUT_RANK,
        shape.sums() * Decimals.WORDS);
  }

  /**
   * An aggregate with only a count and marks, for keys whose survivors are written as they come.
   */
  public static Aggregate ofCountAndMarks() {
    return new Aggregate(Keep.FIRST, WITHOUT_SURVIVOR, 0);
  }

  public int sumWords() {
    return sumWords;
  }

  public int words() {
    return beforeSums + sumWords;
  }

  /** Reads the tally at an offset in a table. The result is valid until the next call. */
  public Tally read(byte[] table, int at) {
    sum.set(
        beforeSums > WITHOUT_SURVIVOR ? word(table, at, 2) : 0,
        word(table, at, 0),
        word(table, at, 1));
    for (int i = 0; i < sumWords; i++) {
      sum.resizeSums(sumWords)[i] = word(table, at, beforeSums + i);
    }
    return beforeSums == WITH_RANK ? sum.rank(word(table, at, 3), word(table, at, 4)) : sum;
  }

  /** The count of the tally at an offset in a table. */
  public static long count(byte[] table, int at) {
    return word(table, at, 0);
  }

  public void write(Tally tally, byte[] table, int at) {
    Words.setLong(table, at, tally.count);
    Words.setLong(table, at + Long.BYTES, tally.marks);
    if (beforeSums > WITHOUT_SURVIVOR) {
      Words.setLong(table, at + 2 * Long.BYTES, tally.position);
    }
    if (beforeSums == WITH_RANK) {
      Words.setLong(table, at + 3 * Long.BYTES, tally.rankHigh);
      Words.setLong(table, at + 4 * Long.BYTES, tally.rankLow);
    }
    for (int i = 0; i < sumWords; i++) {
      Words.setLong(
          table, at + (beforeSums + i) * Long.BYTES, i < tally.sumWords ? tally.sums[i] : 0);
    }
  }

  /**
   * Adds occurrences to the tally at an offset in a table. Returns whether one of the added
   * occurrences has become the survivor.
   */
  public boolean merge(Tally more, byte[] table, int at) {
    boolean wins = read(table, at).absorb(more, keep);
    write(sum, table, at);
    return wins;
  }

  /** Whether a later occurrence can change nothing but the count, once a key has its survivors. */
  public boolean onlyCountsLosers() {
    return firstWins;
  }

  /**
   * The quick way to merge a later occurrence in the inputs, if {@link #onlyCountsLosers}. Returns
   * false, and changes nothing, unless the key has had {@code limit} occurrences.
   */
  public static boolean countLoser(byte[] table, int at, long limit) {
    long count = count(table, at);
    boolean loses = count >= limit;
    if (loses) {
      Words.setLong(table, at, count + 1);
    }
    return loses;
  }

  /** The tally that was read or merged last. */
  public Tally last() {
    return sum;
  }

  private static long word(byte[] table, int at, int index) {
    return Words.getLong(table, at + index * Long.BYTES);
  }
}
