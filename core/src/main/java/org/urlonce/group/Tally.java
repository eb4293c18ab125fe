package org.urlonce.group;

import org.urlonce.Keep;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.Decimals;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.Ranks;
import org.urlonce.read.chunk.Sums;

/** What is known of one key, from some or all of its occurrences. */
public final class Tally {
  /** The position of the occurrence that survives, if {@link #count} is not 0. */
  public long position;

  /** The occurrences in the inputs. Those in lists don't count. */
  public long count;

  /** See {@link org.urlonce.read.Marks}. */
  public long marks;

  /** The survivor's rank: see {@link Ranks}. */
  public long rankHigh;

  public long rankLow;

  /**
   * The totals of the fields that are added up, in the first {@link #sumWords} words: see {@link
   * Decimals}. A list's keys have none.
   */
  public long[] sums = {};

  public int sumWords;

  public Tally set(long position, long count, long marks) {
    this.position = position;
    this.count = count;
    this.marks = marks;
    this.sumWords = 0;
    return rank(0, 0);
  }

  public Tally set(Tally other) {
    return set(other.position, other.count, other.marks)
        .rank(other.rankHigh, other.rankLow)
        .addSums(other);
  }

  /** Sets the number of words of sums, and returns their array, which the caller must fill. */
  public long[] resizeSums(int words) {
    sums = sums.length < words ? new long[words] : sums;
    sumWords = words;
    return sums;
  }

  /** Copies the sums that a chunk has for a record. */
  public Tally sums(Sums all, int record) {
    if (all.width() > 0) {
      System.arraycopy(all.words(), record * all.width(), resizeSums(all.width()), 0, all.width());
    }
    return this;
  }

  public Tally addSums(Tally other) {
    if (other.sumWords > sumWords) {
      System.arraycopy(other.sums, 0, resizeSums(other.sumWords), 0, other.sumWords);
    } else if (other.sumWords > 0) {
      Decimals.add(other.sums, sums, sumWords);
    }
    return this;
  }

  public Tally rank(long high, long low) {
    rankHigh = high;
    rankLow = low;
    return this;
  }

  /**
   * Sets this to the tally of one record that has a key. Its position is counted from {@code
   * firstPosition}.
   */
  public Tally of(Chunk chunk, int record, long firstPosition) {
    return set(
            firstPosition + chunk.position(record), chunk.occurrences(record), chunk.marks(record))
        .rank(chunk.ranks(), record)
        .sums(chunk.sums(), record);
  }

  /** Copies the rank of a record. */
  public Tally rank(Ranks ranks, int record) {
    return rank(ranks.high(record), ranks.low(record));
  }

  /** Adds other occurrences of the key. Returns whether one of them has become the survivor. */
  public boolean absorb(Tally other, Keep keep) {
    boolean replaced = other.count > 0 && (count == 0 || other.beats(this, keep));
    count += other.count;
    marks |= other.marks;
    addSums(other);
    if (replaced) {
      position = other.position;
      rank(other.rankHigh, other.rankLow);
    }
    return replaced;
  }

  /** Adds bytes that sort a better occurrence first, and that end with its position. */
  public Bytes addOrder(Keep keep, Bytes out) {
    if (keep.looksAtRecords()) {
      out.addSortable(~rankHigh).addSortable(~rankLow ^ Long.MIN_VALUE);
    }
    return out.addSortable(keep.rank() == Keep.Rank.LAST ? ~position : position);
  }

  /** How many bytes {@link #addOrder} adds. */
  public static int orderBytes(Keep keep) {
    return (keep.looksAtRecords() ? 3 : 1) * Long.BYTES;
  }

  /** Reads the position from bytes that {@link #addOrder} wrote, which end at {@code end}. */
  public static long positionBefore(byte[] order, int end) {
    long word = Long.reverseBytes(Words.getLong(order, end - Long.BYTES));
    return word < 0 ? ~word : word;
  }

  /**
   * Serializes the tally. First comes the position times two, with the lowest bit set if more
   * follows. Then comes the count times eight, whose three low bits say whether sums, marks and a
   * rank follow.
   */
  public Bytes writeTo(Bytes out) {
    if (count == 1 && (marks | rankHigh | sumWords) == 0) {
      return out.addVarLong(position << 1);
    }
    out.addVarLong(position << 1 | 1)
        .addVarLong(
            count << 3
                | Integer.signum(sumWords) << 2
                | (marks != 0 ? 2 : 0)
                | Long.signum(rankHigh));
    if (marks != 0) {
      out.addVarLong(marks);
    }
    if (sumWords > 0) {
      Decimals.write(sums, 0, sumWords, out.addVarLong(sumWords));
    }
    return rankHigh == 0 ? out : out.addSortable(rankHigh).addSigned(rankLow);
  }

  public Tally takeFrom(Slice in) {
    long first = in.takeVarLong();
    if ((first & 1) == 0) {
      return set(first >>> 1, 1, 0);
    }
    long second = in.takeVarLong();
    set(first >>> 1, second >>> 3, (second & 2) != 0 ? in.takeVarLong() : 0);
    if ((second & 4) != 0) {
      Decimals.take(in, resizeSums(in.takeVarInt()), 0, sumWords);
    }
    if ((second & 1) != 0) {
      rankHigh = Long.reverseBytes(Words.getLong(in.array, in.from));
      in.from += Long.BYTES;
      rankLow = in.takeSigned();
    }
    return this;
  }

  private boolean beats(Tally other, Keep keep) {
    if (rankHigh != other.rankHigh || rankLow != other.rankLow) {
      return rankHigh != other.rankHigh ? rankHigh > other.rankHigh : rankLow > other.rankLow;
    }
    return keep.rank() == Keep.Rank.LAST ? position > other.position : position < other.position;
  }
}
