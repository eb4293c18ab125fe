package org.urlonce.format;

/** Finds where records end, for one thread. */
public interface Splitter {
  /**
   * Finds a place to cut bytes that begin with a record: the last end of a record within {@code
   * wanted} bytes, else the end of the first record, else 0 if even that is not all there.
   *
   * @param last whether the input ends with these bytes, and so with a line end
   */
  int cut(byte[] bytes, int length, int wanted, boolean last);

  /**
   * Finds the first start of a record after the first of some bytes from the middle of an input, or
   * returns 0 if they show none.
   */
  int guessStart(byte[] bytes, int length, boolean last);

  /** Whether {@link #guessStart} can be wrong, since a line end need not end a record. */
  default boolean guesses() {
    return false;
  }

  /**
   * Finds the first end of a record at or past {@code wanted}, in bytes that begin with a record,
   * or returns 0 if it is not there yet. It is asked only to check a guess.
   */
  default int endFrom(byte[] bytes, int length, int wanted, boolean last) {
    return wanted;
  }

  /** Finds the records in a buffer that was cut so. */
  void split(Records records) throws BadRecordException;
}
