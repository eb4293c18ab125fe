package org.urlonce.read;

import org.urlonce.Size;
import org.urlonce.format.BadRecordException;
import org.urlonce.work.Budget;

/**
 * The sizes that reading keeps to.
 *
 * @param chunkBytes about how much a chunk holds, unless a record is longer
 * @param recordBytes the longest record
 * @param keyBytes the longest key
 * @param windowBytes the memory for decoders
 * @param threads the most files to decode at once; with 1, none is decoded on the side
 * @param patience a pipe that does not fill a chunk in this many milliseconds counts as pausing
 */
public record Limits(
    int chunkBytes, int recordBytes, int keyBytes, long windowBytes, int threads, int patience) {
  private static final int MOST_QUEUE_BYTES = 16 << 20;

  public Limits(int chunkBytes, int recordBytes, int keyBytes, long windowBytes, int threads) {
    this(chunkBytes, recordBytes, keyBytes, windowBytes, threads, 100);
  }

  /** These limits with no patience, for a pipe whose writer waits for the answer to each line. */
  public Limits impatient() {
    return new Limits(chunkBytes, recordBytes, keyBytes, windowBytes, threads, 0);
  }

  /** The fault of a record at this offset that is past the limit. */
  public BadRecordException tooLong(int offset, String what) {
    return new BadRecordException(
        offset,
        what
            + " longer than the limit of "
            + new Size(recordBytes)
            + ", which is 1/16 of --memory");
  }

  /** How much text a thread gathers for an output before it must write. */
  public int bufferBytes() {
    return 2 * chunkBytes;
  }

  /** The memory of a decoder's read-ahead. */
  public int ringBytes() {
    return 4 * chunkBytes;
  }

  /**
   * How much is read ahead of a pipe, and how much text may wait for an output: a quarter of the
   * longest record, and so up to 1/64 of the memory. The program at a pipe's other end shares the
   * cores with our threads, so each side must be able to go on for some milliseconds without the
   * other.
   */
  public int queueBytes() {
    return Budget.clamp(recordBytes / 4, ringBytes(), MOST_QUEUE_BYTES);
  }
}
