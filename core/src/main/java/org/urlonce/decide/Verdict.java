package org.urlonce.decide;

import java.util.List;
import org.urlonce.Reason;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * What becomes of a record, as one {@code long}. A positive verdict means kept, and is the number
 * of occurrences of the record's key.
 */
@SuppressWarnings("EnumOrdinal") // It never leaves a run.
public final class Verdict {
  public static final long DUPLICATE = 0;

  /**
   * The record is kept, and has no key. The verdicts between this and 0 are for records that
   * survived their duplicates, but were then filtered out.
   */
  public static final long NO_KEY = -1L - Reason.ONLY.ordinal();

  private static final List<Reason> REASONS = List.of(Reason.values());

  /** Kept, by a method that does not count. */
  static final long KEPT = 1;

  private Verdict() {}

  /** The verdict on a record that is removed by a list, by the store or for its key's count. */
  static long filtered(Reason reason) {
    return -reason.ordinal();
  }

  /** Why a record with this verdict is not kept. */
  public static Reason reason(long verdict) {
    return REASONS.get((int) -verdict);
  }

  public static boolean isKept(long verdict) {
    return verdict > 0 || verdict == NO_KEY;
  }

  /**
   * Lists the records from {@code from} up to {@code to} that are kept, or else those that are
   * {@code duplicates}, and returns their number. It has no branch on a verdict, since duplicates
   * come at random.
   */
  public static int listWritten(long[] verdicts, int from, int to, boolean duplicates, int[] into) {
    int count = 0;
    for (int record = from; record < to; record++) {
      long verdict = verdicts[record];
      into[count] = record;
      count += 1 - (duplicates ? (int) ((verdict | -verdict) >>> 63) : dropped(verdict));
    }
    return count;
  }

  /** 1 for a record that is not kept, and else 0. It is computed without a branch. */
  public static int dropped(long verdict) {
    return (int) (((verdict - 1) & (NO_KEY - verdict)) >>> 63);
  }

  /** The count of a record that is kept. */
  public static long count(long verdict) {
    return Math.max(1, verdict);
  }

  /** Adds a verdict to a message. */
  public static Bytes add(long verdict, Bytes message) {
    return message.addVarLong(verdict - NO_KEY);
  }

  public static long take(Slice message) {
    return message.takeVarLong() + NO_KEY;
  }
}
