package org.urlonce.read.chunk;

import java.util.Arrays;
import java.util.Locale;
import org.urlonce.Keep;
import org.urlonce.bytes.Heap;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.Records;
import org.urlonce.key.KeySteps;
import org.urlonce.key.Value;
import org.urlonce.read.check.RankSample;

/**
 * The ranks of one thread's records, for a {@code --keep} policy that looks at the records. A rank
 * is two words, and the greater rank is the better. Two zeros mean no rank, which loses to any
 * rank.
 */
public final class Ranks {
  /**
   * Added to the first word of a value, so that a rank is never zero. The word itself is always
   * less than half this far from zero.
   */
  private static final long PRESENT = 1L << 62;

  private final Keep keep;
  private final Layout layout;
  private final boolean isIdle;
  private final Value value = new Value();
  private long[] words = {};
  private boolean hasLowWords;
  private RankSample sample = RankSample.NONE;

  Ranks(Keep keep, Layout layout) {
    this.layout = layout;
    this.keep = keep;
    this.isIdle = !keep.looksAtRecords();
  }

  public long high(int record) {
    return isIdle ? 0 : words[2 * record];
  }

  public long low(int record) {
    return isIdle ? 0 : words[2 * record + 1];
  }

  /** How many words tell these ranks apart. Most numbers and times have nothing in the second. */
  public int words() {
    return isIdle ? 0 : hasLowWords ? 2 : 1;
  }

  RankSample sample() {
    return sample;
  }

  void start(int count) {
    hasLowWords = false;
    sample = RankSample.NONE;
    if (!isIdle) {
      words = words.length < 2 * count ? Heap.longs(2 * count + count / 4) : words;
      Arrays.fill(words, 0, 2 * count, 0);
    }
  }

  /** Ranks the record whose key has just been found, and which is to have this index. */
  void set(int index, Records records, int record, KeyFinder finder, KeySteps steps)
      throws BadRecordException {
    if (keep.rank() == Keep.Rank.SHORTEST) {
      words[2 * index] = PRESENT - steps.writtenLength();
    } else if (!isIdle && read(records, record, finder)) {
      int sign = keep.rank() == Keep.Rank.MAX ? 1 : -1;
      words[2 * index] = PRESENT + sign * value.high;
      words[2 * index + 1] = sign * value.low;
      hasLowWords |= value.low != 0;
    }
  }

  private boolean read(Records records, int record, KeyFinder finder) throws BadRecordException {
    Value.Kind kind = finder.readRank(value);
    int start = records.start(record);
    if (sample.kind().clashesWith(kind)) {
      throw new BadRecordException(start, sample.clash(show(finder, kind)));
    } else if (kind.compareTo(sample.kind()) > 0) {

      sample =
          new RankSample(
              kind,
              show(finder, kind),
              layout.linesBetween(records.bytes().array(), 0, start) + 1L);
    }
    return kind.compareTo(Value.Kind.NULL) > 0;
  }

  private static String show(KeyFinder finder, Value.Kind kind) {
    Field rank = finder.rank();
    return rank.type == Field.Type.PACKED
        ? "a " + kind.name().toLowerCase(Locale.ROOT)
        : Field.show(rank.value);
  }
}
