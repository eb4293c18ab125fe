package org.urlonce;

import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;

/** Something to read records from. Compression and byte-order marks are recognised by content. */
public sealed interface Input extends Serializable {
  /** A file, a named pipe, or a directory that stands for the files under it. */
  static Input file(Path path) {
    return new FileInput(path);
  }

  /**
   * A stream, which is read to its end and left open.
   *
   * @param name what messages call it; its extension chooses the format, as a file's does
   */
  static Input stream(String name, InputStream stream) {
    return new StreamInput(name, stream);
  }

  /**
   * A name that a {@link FileStore} understands, such as a URI or a pattern. On one machine it is a
   * file's.
   */
  static Input named(String name) {
    return new NamedInput(name);
  }

  /** See {@link #named}. */
  record NamedInput(String name) implements Input {}

  /** See {@link #file}. */
  record FileInput(Path path) implements Input {}

  /** See {@link #stream}. */
  record StreamInput(String name, InputStream stream) implements Input {}
}
