package org.urlonce.read.source;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.work.Workers;

/**
 * Finds the files of data below a directory, on any file system.
 *
 * @param <E> a file or a folder
 */
public abstract class DirectoryWalk<E> {
  private final DirectoryFilter filter;
  private final Deque<Object> parents = new ArrayDeque<>();
  private final List<E> files = new ArrayList<>();

  protected DirectoryWalk(DirectoryFilter filter) {
    this.filter = filter;
  }

  /** The last part of an entry's name. */
  protected abstract String ownName(E entry);

  /** A value that is equal for all links to a folder, or null if the entry is no folder. */
  protected abstract @Nullable Object folderKey(E entry) throws IOException;

  protected abstract List<E> children(E folder) throws IOException;

  /**
   * Adds the files at or below an entry.
   *
   * @param named the directory or pattern by which the entry was found, or the entry's own name
   * @param isNamed whether the job names the entry itself, which then need not pass the filter
   */
  public final void add(E entry, String named, boolean isNamed) throws IOException {
    Workers.checkInterrupt();
    if (!isNamed && !filter.enters(ownName(entry))) {
      return;
    }
    Object key = folderKey(entry);
    if (key == null) {
      if (isNamed || filter.takes(named, ownName(entry))) {
        files.add(entry);
      }
    } else if (parents.contains(key)) {
      throw UrlOnceException.about(entry, new FileSystemLoopException(entry.toString()));
    } else {
      parents.push(key);
      for (E child : children(entry)) {
        add(child, named, false);
      }
      parents.pop();
    }
  }

  /** The files that were added, in some order. */
  public final List<E> files(Comparator<E> order) {
    return files.stream().sorted(order).toList();
  }
}
