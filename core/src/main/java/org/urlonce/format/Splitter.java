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

  /** Finds the records in a buffer that was cut so. */
  void split(Records records) throws BadRecordException;
}
