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
 * What a run that works in batches remembers from its earlier batches: which keys occurred in them,
 * and which keys are in the lists, since the lists are read only with the first batch. So the
 * verdicts do not depend on where batches end.
 */
public final class EarlierBatches {
  /** The first byte of a note. */
  private static final int MET = 'm';

  private static final int EXCLUDED = 'x';
  private static final int INTERSECTED = 'i';

  private final History notes;
  private final boolean excludes;
  private final boolean notesRepeats;

  /** The marks of a key that is in all lists to intersect with. */
  private final long required;

  private boolean isFirst = true;

  private EarlierBatches(History notes, Selection selection, boolean notesRepeats) {
    this.notes = notes;
    this.excludes = !selection.exclude().isEmpty();
    this.notesRepeats = notesRepeats;
    this.required = Marks.inLists(selection.intersect().size());
  }

  /**
   * Returns null if nothing needs remembering: the job has no lists and no batch name, and writes
   * nothing that tells a duplicate from a key that is in the store.
   */
  public static @Nullable EarlierBatches of(JobSettings job, History history) throws IOException {
    // With a batch name, the store reports as new even the keys that this very run has committed.
    boolean notesRepeats =
        Need.of(job).contains(Need.DUPLICATES)
            || job.writing().stats() != null
            || job.selection().store().batch().isPresent();
    boolean needed = notesRepeats || Need.of(job).contains(Need.LISTS);
    return needed ? new EarlierBatches(history.notes(), job.selection(), notesRepeats) : null;
  }

  /** Ends a batch that another will follow. */
  public void endBatch() throws IOException {
    notes.commit();
    isFirst = false;
  }

  /** One thread's keys, in rising order. */
  final class Range implements Closeable {
    private final History.Range met = notes.openRange();
    private final History.Range excluded = notes.openRange();
    private final History.Range intersected = notes.openRange();
    private final Bytes note = new Bytes();

    Range() throws IOException {}

    /**
     * Gives a key's tally the marks that it has from earlier batches, and notes it for later ones.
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
      if (notesRepeats && tally.count > 0 && !met.add(note(MET, key), 0, note.length())) {
        tally.marks |= Marks.SETTLED;
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(met, excluded, intersected);
    }

    /**
     * In the first batch, notes whether a fact holds for a key. In a later batch, looks that note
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
