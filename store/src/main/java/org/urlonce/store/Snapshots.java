package org.urlonce.store;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * Opens a store's database for reading, at its last commit. A reader needs no lock, so a writer may
 * be replacing files at that moment.
 */
final class Snapshots {
  private static final int TRIES = 100;

  private final Folder folder;

  /** The database's files as they were just before it was last opened. */
  private List<String> files = List.of();

  private @Nullable UrlOnceException logFault;

  Snapshots(Folder folder) {
    this.folder = folder;
  }

  /**
   * Opens the database, and fails if it has fewer commits than the settings have noted.
   *
   * @param isLocked whether the caller holds the store's lock, so that no file can change
   */
  Keys open(Tuning tuning, Settings settings, boolean isLocked) throws IOException {
    for (int tries = 1; ; tries++) {
      files = folder.databaseFiles();
      try {
        return checked(isLocked ? open(tuning, Keys.Mode.READ) : follow(tuning), settings);
      } catch (UrlOnceException e) {
        if (isLocked || tries == TRIES || isCurrent()) {
          throw e;
        }
        Waiting.sleep(tries);
      }
    }
  }

  /** Whether no file has changed since the database was last opened. */
  boolean isCurrent() {
    return folder.databaseFiles().equals(files);
  }

  /** Fails if the database could be opened only by passing over a fault in its log. */
  void checkLog() throws UrlOnceException {
    if (logFault != null) {
      throw logFault;
    }
  }

  /**
   * Opens the database as a follower, or else read-only. A power cut may tear the end of the log,
   * which a follower refuses. A read-only open goes back to the last whole commit, as a writer
   * does, and is safe as long as no file changes.
   */
  private Keys follow(Tuning tuning) throws IOException {
    try {
      logFault = null;
      return open(tuning, Keys.Mode.FOLLOW);
    } catch (UrlOnceException e) {
      if (!isCurrent()) {
        throw e;
      }
      logFault = e;
      return open(tuning, Keys.Mode.READ);
    }
  }

  private Keys open(Tuning tuning, Keys.Mode mode) throws IOException {
    return Keys.open(folder.path(), tuning, folder.database(), mode);
  }

  private Keys checked(Keys keys, Settings settings) throws IOException {
    if (!manifests(files).equals(manifests(folder.databaseFiles()))) {
      // The writer may have removed a log that this reader needed. RocksDB would not report that.
      keys.close();
      throw new UrlOnceException(folder.path() + ": the store changes too quickly to be read");
    } else if (keys.commits() < settings.commits()) {
      keys.close();
      throw Storage.damaged(folder.path(), "its last commits are missing");
    }
    return keys;
  }

  private static List<String> manifests(List<String> files) {
    return files.stream().filter(file -> file.startsWith("MANIFEST")).toList();
  }
}
