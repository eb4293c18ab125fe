package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Selection;

/**
 * What a run that works in batches knows from those before: which keys came in them, and what the
 * lists said, which are read only with the first. So the verdicts do not depend on where batches
 * end.
 */
public final class EarlierBatches {
  /** The first byte of a note. */
  private static final int MET = 'm';

  private static final int LISTED = 'l';

  private final History notes;
  private final boolean hasLists;
  private final boolean notesRepeats;
  private final Judge judge;

  /** The marks of a key that the lists treat otherwise than one that is in none of them. */
  private final long listedMarks;

  private boolean isFirst = true;

  private EarlierBatches(History notes, Selection selection, boolean notesRepeats) {
    int intersections = selection.intersect().size();
    this.notes = notes;
    this.hasLists = intersections > 0 || !selection.exclude().isEmpty();
    this.notesRepeats = notesRepeats;
    this.judge = new Judge(selection);
    this.listedMarks = intersections > 0 ? Tally.inLists(intersections) : Tally.EXCLUDED;
  }

  /**
   * Null if the job has no lists, and writes nothing that tells a duplicate from a key that is in
   * the store.
   */
  public static @Nullable EarlierBatches of(JobSettings job, History history) throws IOException {
    boolean notesRepeats = job.writing().duplicates() != null || job.writing().stats() != null;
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
    private final History.Range listed = notes.openRange();
    private final Bytes note = new Bytes();

    Range() throws IOException {}

    /**
     * Gives a key's tally the marks that it has from earlier batches, and notes it for later ones.
     */
    void mark(Slice key, Tally tally) throws IOException {
      if (hasLists && isFirst && judge.verdict(1, tally.marks) != judge.verdict(1, 0)) {
        listed.add(note(LISTED, key), 0, note.length());
      } else if (hasLists
          && !isFirst
          && listed.firstSeen(note(LISTED, key), 0, note.length()) >= 0) {
        tally.marks |= listedMarks;
      }
      if (notesRepeats && tally.count > 0 && !met.add(note(MET, key), 0, note.length())) {
        tally.marks |= Tally.SETTLED;
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(met, listed);
    }

    private byte[] note(int kind, Slice key) {
      return note.clear().add(kind).add(key).array();
    }
  }
}
