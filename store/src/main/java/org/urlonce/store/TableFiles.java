package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Slice;

/** The table files of one transaction. Closing removes those that RocksDB has not taken. */
final class TableFiles implements Closeable {
  /** Limits the key bytes of a table file, because its filter and index are built in memory. */
  private static final long LARGEST_FILE = 32 << 20;

  private final Path store;
  private final Path staging;
  private final Tuning tuning;
  private final boolean hasFilters;
  private final List<String> paths = new ArrayList<>();

  TableFiles(Path store, String staging, Tuning tuning, boolean hasFilters) {
    this.store = store;
    this.staging = store.resolve(staging);
    this.tuning = tuning;
    this.hasFilters = hasFilters;
  }

  Path store() {
    return store;
  }

  Writer newWriter() {
    return new Writer();
  }

  synchronized List<String> paths() {
    return List.copyOf(paths);
  }

  @Override
  public void close() throws IOException {
    for (String path : paths()) {
      Files.deleteIfExists(Path.of(path));
    }
  }

  private synchronized TableFile newFile() throws IOException {
    String path;
    try {
      path =
          tuning.nativeName(
              Files.createDirectories(staging)
                  .resolve(paths.size() + "-" + System.nanoTime() + ".sst"));
    } catch (IOException e) {
      throw UrlOnceException.about(store, e);
    }
    paths.add(path);
    return new TableFile(store, path, hasFilters ? tuning.options : tuning.unfiltered);
  }

  /** Writes entries in rising order of their names, to as many files as they need. */
  final class Writer implements Closeable {
    private @Nullable TableFile file;

    void add(Entry entry) throws IOException {
      withRoom().add(entry);
    }

    void add(Slice key, @Nullable Stamp stamp) throws IOException {
      withRoom().add(key, stamp);
    }

    @Override
    public void close() throws IOException {
      TableFile open = file;
      file = null;
      IOUtils.close(open);
    }

    private TableFile withRoom() throws IOException {
      if (file == null || file.keyBytes() > LARGEST_FILE) {
        close();
        file = newFile();
      }
      return file;
    }
  }
}
