package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Selection;

/**
 * What a run that works in rounds remembers from its earlier rounds: which keys occurred in them,
 * and which keys are in the lists, since the lists are read only with the first round. So the
 * verdicts do not depend on where rounds end.
 */
public final class EarlierRounds {
  /** The first byte of a note. */
  private static final int MET = 'm';

  private static final int EXCLUDED = 'x';
  private static final int INTERSECTED = 'i';

  private final History scratch;
  private final boolean excludes;
  private final boolean keepsRepeats;

  /** The marks of a key that is in all lists to intersect with. */
  private final long required;

  private boolean isFirst = true;

  private EarlierRounds(History scratch, Selection selection, boolean keepsRepeats) {
    this.scratch = scratch;
    this.excludes = !selection.exclude().isEmpty();
    this.keepsRepeats = keepsRepeats;
    this.required = Marks.inLists(selection.intersect().size());
  }

  /**
   * Returns null if nothing needs remembering: the job has no lists and no batch name, and writes
   * nothing that tells a duplicate from a key that is in the store.
   */
  public static @Nullable EarlierRounds of(JobSettings job, History history) throws IOException {
    // With a batch name, the store reports as new even the keys that this very run has committed.
    boolean keepsRepeats =
        Need.of(job).contains(Need.DUPLICATES)
            || job.writing().stats() != null
            || job.selection().store().batch().isPresent();
    boolean needed = keepsRepeats || Need.of(job).contains(Need.LISTS);
    return needed ? new EarlierRounds(history.notes(), job.selection(), keepsRepeats) : null;
  }

  /** Ends a round that another will follow. */
  public void endRound() throws IOException {
    scratch.commit();
    isFirst = false;
  }

  /** One thread's keys, in rising order. */
  final class Range implements Closeable {
    private final History.Range met = scratch.openRange();
    private final History.Range excluded = scratch.openRange();
    private final History.Range intersected = scratch.openRange();
    private final Bytes note = new Bytes();

    Range() throws IOException {}

    /**
     * Gives a key's tally the marks that it has from earlier rounds, and notes it for later ones.
     */
    void mark(Slice key, Tally tally) throws IOException {
      if (excludes
          && carry(
              excluded, note(EXCLUDED, key), (tally.marks & ~(required | Marks.FURTHER)) != 0)) {
        tally.marks |= Marks.EXCLUDED;
      }
      if (required != 0
          && carry(intersected, note(INTERSECTED, key), (tally.marks & required) == required)) {
        tally.marks |= required;
      }
      if (keepsRepeats && tally.count > 0 && !met.add(note(MET, key), 0, note.length())) {
        tally.marks |= Marks.SETTLED;
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(met, excluded, intersected);
    }

    /**
     * In the first round, notes whether a fact holds for a key. In a later round, looks that note
     * up. Returns whether the fact holds.
     */
    private boolean carry(History.Range facts, byte[] key, boolean holds) throws IOException {
      if (isFirst && holds) {
        facts.add(key, 0, note.length());
      }
      return isFirst ? holds : facts.firstSeen(key, 0, note.length()) >= 0;
    }

    private byte[] note(int kind, Slice key) {
      return note.clear().add(kind).add(key).array();
    }
  }
}
