package org.urlonce.decide;

import java.util.List;
import org.urlonce.Reason;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * What becomes of a record, as one word. A positive one means kept, and counts its key's
 * occurrences.
 */
@SuppressWarnings("EnumOrdinal") // It never leaves a run.
public final class Verdict {
  public static final long DUPLICATE = 0;

  /**
   * Kept, and has no key. Those between this and 0 are of records that survived their duplicates,
   * but were then filtered out.
   */
  public static final long NO_KEY = -1L - Reason.ONLY.ordinal();

  private static final List<Reason> REASONS = List.of(Reason.values());

  /** Kept, by a method that does not count. */
  static final long KEPT = 1;

  private Verdict() {}

  /** That on a record which a list, the store or its count takes out. */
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

  /** Whether a record goes to the file of {@code duplicates}, or else to that of the kept. */
  public static boolean isWritten(long verdict, boolean duplicates) {
    return duplicates ? verdict == DUPLICATE : isKept(verdict);
  }

  /** 1 for a record that is not kept, and else 0. It takes no branch. */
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
