package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import org.urlonce.bytes.Heap;
import org.urlonce.group.Aggregate;
import org.urlonce.group.Tally;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;

/**
 * Judges the groups that a {@link Pairer} finds, as if each were one key. That is nearly always
 * true, and {@link Collisions} corrects the other cases.
 */
final class GroupTallies {
  private final ChunkIndex chunks;
  private final VerdictRule rule;
  private final Aggregate aggregate;
  private final int width;
  private final VerdictSink verdicts;
  private final Tally first = new Tally();

  /**
   * Each group's tally. If a group's first entry has no state, its tally is all zeros until a
   * second entry comes.
   */
  private byte[] table = {};

  GroupTallies(ChunkIndex chunks, JobSettings job, VerdictSink verdicts) {
    this.chunks = chunks;
    this.rule = new VerdictRule(job.selection());
    this.aggregate = Aggregate.of(Aggregate.Shape.of(job));
    this.width = aggregate.words() * Long.BYTES;
    this.verdicts = verdicts;
  }

  int sumWords() {
    return aggregate.sumWords();
  }

  int bytesPerGroup() {
    return width;
  }

  void reserve(int groups) {
    if (table.length < width * groups) {
      table = Heap.bytes(width * groups);
    }
  }

  /**
   * Fills in the tally of an entry that has no state. The count and marks follow from its chunk.
   */
  Tally occurrence(long position, Tally into) {
    long marks = chunks.marksOf(Chunk.numberOf(position));
    return into.set(position, marks == Source.MAIN ? 1 : 0, marks);
  }

  void start(int group, Tally tally) {
    aggregate.write(tally, table, width * group);
  }

  /**
   * Adds occurrences to a group. If the group has only one entry so far, that entry is at {@code
   * firstPosition}.
   */
  void add(int group, long firstPosition, Tally more) throws IOException {
    Tally sofar = aggregate.read(table, width * group);
    if ((sofar.count | sofar.marks) == 0) {
      sofar = occurrence(firstPosition, first);
      start(group, sofar);
    }
    long survivor = sofar.position;
    boolean contested = sofar.count > 0 && more.count > 0;
    boolean wins = aggregate.merge(more, table, width * group);
    if (contested) {
      verdicts.send(wins ? survivor : more.position, Verdict.DUPLICATE);
    }
  }

  /** Sends the verdicts on the survivors, and empties the groups. */
  void drain(int groups) throws IOException {
    for (int at = 0; at < width * groups; at += width) {
      if (Aggregate.count(table, at) > 0) {
        Tally tally = aggregate.read(table, at);
        verdicts.send(tally, rule.verdict(tally));
      }
    }
    Arrays.fill(table, 0, width * groups, (byte) 0);
  }
}
