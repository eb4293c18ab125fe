package org.urlonce.read;

/** What is known of a key beside its count, as the bits of a {@code long}. */
public final class Marks {
  /** The key is in a list to exclude. */
  public static final long EXCLUDED = 1;

  /** An earlier method has written the key, as often as its count says. */
  public static final long SETTLED = 2;

  /** The key is a stand-in, unique to a record that has no key. */
  public static final long NO_KEY = 4;

  /** The tally is for a further survivor of the same key as the tally just before. */
  public static final long FURTHER = 1L << 63;

  private Marks() {}

  /** The mark of a key that is in the {@code --intersect} list with this index. */
  public static long inList(int index) {
    return 8L << index;
  }

  /**
   * The mark of a key that is in the {@code --exclude} list with this index, in a job that has
   * {@code intersections} lists to intersect with. Each list has its own bit, as long as there are
   * bits left.
   */
  public static long excludedBy(int index, int intersections) {
    int bit = index % (Long.numberOfLeadingZeros(inList(intersections)) + 1);
    return bit == 0 ? EXCLUDED : inList(intersections + bit - 1);
  }

  /** The marks of a key that is in each of {@code count} lists to intersect with. */
  public static long inLists(int count) {
    return inList(count) - inList(0);
  }
}
