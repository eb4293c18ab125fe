package org.urlonce.sort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.SpillRange;
import org.urlonce.work.Workers;

/**
 * Writes a run, front-coded.
 *
 * <pre>
 * entry = bytes shared with the key before, length of the rest, length of the payload, tally,
 *         the rest of the key, payload
 * </pre>
 *
 * An entry too large for a frame takes three, so that its key and payload can be read straight to
 * where they are needed.
 */
final class RunWriter {
  /** The tag of the first of an entry's three frames. */
  static final int SPLIT_ENTRY = 1;

  private static final int LONGEST_FENCE = 256;

  private final List<SpillFile> files;
  private final int frameBytes;
  private final long fenceSpacing;
  private final List<SpillRange> parts = new ArrayList<>();
  private final List<Run.Fence> fences = new ArrayList<>();
  private final Bytes frame = new Bytes();
  private SpillFile file;
  private long start;
  private long lastFence;
  private long longest;

  /** A run with a part in each of some files, as far as {@link #passShare} takes it. */
  RunWriter(List<SpillFile> files, int frameBytes, long fenceSpacing) {
    this.files = files;
    this.file = files.get(0);
    this.frameBytes = frameBytes;
    this.fenceSpacing = fenceSpacing;
    this.start = file.length();
    this.lastFence = start;
  }

  /**
   * Goes on to the next file when it is due, given the share of the keys so far, which is below 1.
   */
  void passShare(double share) throws IOException {
    if (share * files.size() >= parts.size() + 1) {
      endPart();
      file = files.get(parts.size());
      start = file.length();
      lastFence = start - fenceSpacing;
    }
  }

  /** Adds a key whose first {@code shared} bytes, and no more, are those of the key before. */
  void add(int shared, Slice key, Tally tally, Slice payload) throws IOException {
    long size = (long) key.length() - shared + payload.length();
    if (frame.length() + size > frameBytes) {
      endFrame();
      addFence(key);
    }
    longest = Math.max(longest, (long) key.length() + payload.length());
    tally.writeTo(
        frame.addVarLong(shared).addVarLong(key.length() - shared).addVarLong(payload.length()));
    if (size > frameBytes) {
      file.append(SPLIT_ENTRY, frame);
      file.append(0, frame.clear(), new Slice().set(key.array, key.from + shared, key.to));
      file.append(0, frame, payload);
    } else {
      frame.add(key.array, key.from + shared, key.to).add(payload);
    }
  }

  Run finish() throws IOException {
    endPart();
    return new Run(parts, longest, fences);
  }

  private void endPart() throws IOException {
    endFrame();
    parts.add(new SpillRange(file, start, file.length()));
  }

  private void addFence(Slice key) {
    if (file.length() - lastFence >= fenceSpacing && key.length() <= LONGEST_FENCE) {
      lastFence = file.length();
      fences.add(new Run.Fence(key.toArray(), parts.size(), lastFence));
    }
  }

  private void endFrame() throws IOException {
    Workers.checkInterrupt();
    if (frame.length() > 0) {
      file.append(0, frame);
      frame.clear();
    }
  }
}
