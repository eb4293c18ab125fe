package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Changes that are not committed yet, in sorted ranges that don't overlap. Every change of a store
 * goes through one. The store's writer has a {@link LocalTransaction}, and a process that changes a
 * served store has a {@link GuestTransaction}. Closing one drops what it has not committed.
 */
interface Transaction extends Closeable {
  /** Takes changes to keys in rising order, on one thread. */
  interface Range extends Closeable {
    /**
     * Adds a change, whose key is valid only during the call.
     *
     * @param old the key's committed stamp, or null if the store does not hold the key
     */
    void add(Change change, @Nullable Stamp old) throws IOException;
  }

  Range openRange();

  /** The keys added, less those removed. It is known once the transaction is committed. */
  long growth();

  /** Makes the commit add an empty entry, which says that a resumable run has committed. */
  void mark(byte[] name);

  /** Whether another commit has come between, so that the old stamps given may be wrong now. */
  boolean isOvertaken() throws IOException;

  /** Does all of a commit that changes no key. */
  void prepare() throws IOException;

  void commit() throws IOException;
}
