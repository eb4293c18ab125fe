package org.urlonce.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/**
 * Creates a store in three steps: make the database, write the settings, rename the database. Each
 * can be repeated after a crash, and the store exists only once the settings are written.
 */
record Creation(Folder folder, Disk disk) {
  /** The first two steps. */
  void begin(Settings settings, Tuning tuning) throws IOException {
    folder.remove(Folder.NEW_KEYS);
    Keys.open(folder.path(), tuning, Folder.NEW_KEYS, Keys.Mode.CREATE).close();
    settings.write(disk, folder.path());
    sync(folder.path());
  }

  /** The last step, if it is still to be done. */
  void finish() throws IOException {
    Path unfinished = folder.path().resolve(Folder.NEW_KEYS);
    if (Files.exists(unfinished)) {
      disk.rename(unfinished, folder.path().resolve(Folder.KEYS));
      sync(folder.path());
      // The folders above may be new too.
      for (Path above = folder.path().toRealPath().getParent();
          above != null && Files.isWritable(above);
          above = above.getParent()) {
        sync(above);
      }
    }
  }

  private void sync(Path path) throws IOException {
    DiskFile.syncDirectory(disk, path, folder.path());
  }
}
