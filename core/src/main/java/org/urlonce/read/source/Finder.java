package org.urlonce.read.source;

import java.io.IOException;
import java.util.List;
import org.urlonce.Input;

/** Finds files on some file system. */
public interface Finder {
  /** The sources that an input stands for. */
  List<? extends Source> find(Input input, DirectoryFilter filter, long marks) throws IOException;

  /** Whether a name is that of a regular file. */
  boolean isFile(String name);

  /** The names of all that is directly in a folder, or none if there is no such folder. */
  List<String> namesIn(String folder) throws IOException;
}
