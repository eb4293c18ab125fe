package org.urlonce;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.util.List;

/**
 * The files of a {@link SplitJob}, which all its machines can reach. It is sent to each of them.
 */
public interface FileStore extends Serializable {
  /**
   * A file or directory.
   *
   * @param name what messages call it, with slashes between its parts
   * @param location an absolute URI for it
   * @param size its bytes
   * @param isDirectory whether it is one
   */
  record Entry(String name, URI location, long size, boolean isDirectory) implements Serializable {}

  /** What a name stands for: one entry with just that name, or all that match it as a pattern. */
  List<Entry> find(String name) throws IOException;

  /** What is directly in a directory, in any order. */
  List<Entry> list(Entry directory) throws IOException;

  /** Opens a file for reading. */
  SeekableByteChannel open(URI location) throws IOException;
}
