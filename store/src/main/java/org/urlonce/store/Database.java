package org.urlonce.store;

import java.io.IOException;
import org.urlonce.UrlOnceException;

/** Keys that can be read and changed: a store's own, or a run's notes. */
interface Database {
  /** The committed keys, which the caller must close. */
  Keys retain() throws IOException;

  /**
   * The same again after a read has failed, if a writer may have removed a file under it.
   *
   * @throws UrlOnceException that failure, if none can have
   */
  default Keys retainAfter(Keys failed, UrlOnceException failure) throws IOException {
    throw failure;
  }

  /** How long its keys count as known. */
  Age age();

  Transaction begin() throws IOException;

  /** See {@link Transaction#prepare}. */
  default void prepare(LocalTransaction transaction) throws IOException {}

  void commit(LocalTransaction transaction) throws IOException;
}
