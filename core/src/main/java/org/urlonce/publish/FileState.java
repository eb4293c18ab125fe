package org.urlonce.publish;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * What is at a path, closely enough to tell whether anyone has written to it since.
 *
 * @param identity the file's key, which another file under the same name does not have
 * @param size its size, or -1 if it is no regular file
 * @param modified when it was last written
 */
record FileState(@Nullable Object identity, long size, @Nullable FileTime modified) {
  private static final FileState NO_FILE = new FileState(null, -1, null);

  static FileState of(Path path) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return file.isRegularFile()
          ? new FileState(file.fileKey(), file.size(), file.lastModifiedTime())
          : NO_FILE;
    } catch (NoSuchFileException e) {
      return NO_FILE;
    }
  }

  /**
   * A text for this state that is the same on any machine that sees the file, and after a rename.
   */
  String signature() {
    return size + " " + modified;
  }

  /**
   * Fails if the file at the path has changed since this state and is not empty, since replacing it
   * would lose what was written there.
   */
  void checkStill(Path path, Path shown) throws IOException {
    FileState now = of(path);
    if (now.size > 0 && !now.equals(this)) {
      throw new UrlOnceException(
          shown + ": something else wrote to it during the run, so it is left as it is");
    }
  }
}
