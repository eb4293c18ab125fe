package org.urlonce.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;
import org.urlonce.UrlOnceException;

/**
 * Loads RocksDB. Its own loader copies 15 MB to the temporary directory at each start, and a killed
 * process leaves that behind. So the command keeps one copy in the directory that the property
 * {@code urlonce.cache} names, and without that, the copy is removed as soon as it is loaded.
 */
final class NativeLibrary {
  private static boolean loaded;

  private NativeLibrary() {}

  static synchronized void load() throws IOException {
    if (loaded) {
      return;
    }
    URL packed = RocksDB.class.getResource("/" + Environment.getJniLibraryFileName("rocksdb"));
    if (packed == null) {
      throw new UrlOnceException("RocksDB, which stores need, has no build for this system");
    }
    String cache = System.getProperty("urlonce.cache", "");
    // The address holds the jar's version.
    Path folder =
        cache.isEmpty()
            ? Files.createTempDirectory("urlonce")
            : Path.of(cache, "rocksdb-" + Integer.toHexString(packed.toString().hashCode()));
    try {
      unpack(
          packed,
          Files.createDirectories(folder).resolve(Environment.getJniLibraryFileName("rocksdbjni")));
      RocksDB.loadLibrary(List.of(folder.toAbsolutePath().toString()));
      loaded = true;
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new UrlOnceException("cannot load RocksDB from " + folder + ": " + e.getMessage(), e);
    } finally {
      if (cache.isEmpty()) {
        FileUtils.deleteQuietly(folder.toFile());
      }
    }
  }

  private static void unpack(URL packed, Path library) throws IOException {
    if (!Files.exists(library)) {
      Path partial = library.resolveSibling("partial-" + ProcessHandle.current().pid());
      try (InputStream in = packed.openStream();
          FileOutputStream out = new FileOutputStream(partial.toFile())) {
        in.transferTo(out);
        out.getFD().sync();
      }
      Files.move(partial, library, StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
