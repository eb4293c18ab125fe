package org.urlonce.group;

import org.urlonce.Keep;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** What is known of one key, from some or all of its occurrences. */
public final class Tally {
  /** The key is in a list to exclude. */
  public static final long EXCLUDED = 1;

  /** An earlier method has settled its first occurrence, so all that are left are duplicates. */
  public static final long SETTLED = 2;

  /** The key is a stand-in, unique to a record that has none. */
  public static final long NO_KEY = 4;

  /** The position of the occurrence that survives, if {@link #count} is not 0. */
  public long position;

  /** The occurrences in the inputs. Those in lists don't count. */
  public long count;

  public long marks;

  /** The mark of a key that is in the list to intersect with that has this index. */
  public static long inList(int index) {
    return 8L << index;
  }

  public Tally set(long position, long count, long marks) {
    this.position = position;
    this.count = count;
    this.marks = marks;
    return this;
  }

  public Tally set(Tally other) {
    return set(other.position, other.count, other.marks);
  }

  /** Adds other occurrences of the key. Returns whether the survivor is now one of those. */
  public boolean absorb(Tally other, Keep keep) {
    boolean better = keep == Keep.FIRST ? other.position < position : other.position > position;
    boolean replaced = other.count > 0 && (count == 0 || better);
    set(replaced ? other.position : position, count + other.count, marks | other.marks);
    return replaced;
  }

  /** The position, doubled; if its lowest bit is set, the count and the marks follow. */
  public Bytes writeTo(Bytes out) {
    if (count == 1 && marks == 0) {
      return out.addVarLong(position << 1);
    }
    return out.addVarLong(position << 1 | 1).addVarLong(count).addVarLong(marks);
  }

  public Tally takeFrom(Slice in) {
    long first = in.takeVarLong();
    return (first & 1) == 0
        ? set(first >>> 1, 1, 0)
        : set(first >>> 1, in.takeVarLong(), in.takeVarLong());
  }
}
