package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import org.urlonce.Keep;
import org.urlonce.bytes.Heap;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.Source;
import org.urlonce.settings.Selection;

/**
 * Judges the groups that a {@link Pairer} finds, as if each were one key. That is nearly always so,
 * and {@link Collisions} mends the rest.
 */
final class GroupTallies {
  private static final int WORDS = 3;
  static final int BYTES_PER_GROUP = WORDS * Long.BYTES;

  private final ChunkIndex chunks;
  private final Judge judge;
  private final Keep keep;
  private final VerdictShuffle.Sender verdicts;
  private final Tally sum = new Tally();
  private final Tally one = new Tally();

  /** Each group's tally. It is all zeros until the group has a second member. */
  private long[] words = {};

  GroupTallies(ChunkIndex chunks, Selection selection, VerdictShuffle.Sender verdicts) {
    this.chunks = chunks;
    this.judge = new Judge(selection);
    this.keep = selection.keep();
    this.verdicts = verdicts;
  }

  void reserve(int groups) {
    if (words.length < WORDS * groups) {
      words = Heap.longs(WORDS * groups);
    }
  }

  /** Adds an occurrence to a group. If that has only one so far, it is at {@code first}. */
  void add(int group, long first, long position) throws IOException {
    int at = WORDS * group;
    if ((words[at + 1] | words[at + 2]) == 0) {
      occurrence(first, sum);
    } else {
      sum.set(words[at], words[at + 1], words[at + 2]);
    }
    long survivor = sum.position;
    boolean contested = sum.count > 0;
    boolean wins = sum.absorb(occurrence(position, one), keep);
    if (contested && one.count > 0) {
      verdicts.send(wins ? survivor : position, Verdict.DUPLICATE);
    }
    words[at] = sum.position;
    words[at + 1] = sum.count;
    words[at + 2] = sum.marks;
  }

  /** Sends the verdicts on the survivors, and empties the groups. */
  void drain(int groups) throws IOException {
    for (int at = 0; at < WORDS * groups; at += WORDS) {
      if (words[at + 1] > 0) {
        verdicts.send(words[at], judge.verdict(words[at + 1], words[at + 2]));
      }
    }
    Arrays.fill(words, 0, WORDS * groups, 0);
  }

  private Tally occurrence(long position, Tally into) {
    long marks = chunks.marksOf(Chunk.numberOf(position));
    return into.set(position, marks == Source.MAIN ? 1 : 0, marks);
  }
}
