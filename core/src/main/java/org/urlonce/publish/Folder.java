package org.urlonce.publish;

import java.io.IOException;
import java.io.OutputStream;

/** A place where files are made. Several may be open at once. */
public interface Folder {
  /** Starts a file. Its name may hold slashes; an output that is a single file ignores the name. */
  OutputStream create(String name) throws IOException;

  /** Says that a file is whole and closed. */
  default void finish(String name) throws IOException {}

  /** Whether an earlier run has finished a file, so that what is written to it now is dropped. */
  default boolean has(String name) throws IOException {
    return false;
  }
}
