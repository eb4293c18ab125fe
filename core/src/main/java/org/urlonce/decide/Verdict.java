package org.urlonce.decide;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * What becomes of a record, as one word. A positive one means kept, and counts its key's
 * occurrences.
 */
public final class Verdict {
  public static final long DUPLICATE = 0;

  /** It survived its duplicates, but did not pass a filter. */
  public static final long FILTERED = -1;

  /** Kept, and has no key. */
  public static final long NO_KEY = -2;

  /** Kept, by a method that does not count. */
  static final long KEPT = 1;

  private Verdict() {}

  public static boolean isKept(long verdict) {
    return verdict > 0 || verdict == NO_KEY;
  }

  /** Whether a record goes to the file of {@code duplicates}, or else to that of the kept. */
  public static boolean isWritten(long verdict, boolean duplicates) {
    return duplicates ? verdict == DUPLICATE : isKept(verdict);
  }

  /** 1 for {@link #DUPLICATE} and {@link #FILTERED}, and else 0. It takes no branch. */
  public static int dropped(long verdict) {
    return (int) ((((verdict + 1) >>> 1) - 1) >>> 63);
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
