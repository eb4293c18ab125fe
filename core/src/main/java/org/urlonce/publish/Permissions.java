package org.urlonce.publish;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.urlonce.work.Workers;

/** Gives a new file the access of the one that it replaces, and never more. */
final class Permissions {
  private Permissions() {}

  /** The new file must be closed to others until now. */
  static void copy(Path old, Path made) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(made, PosixFileAttributeView.class);
    if (view == null) {
      return;
    }
    PosixFileAttributes wanted = Files.readAttributes(old, PosixFileAttributes.class);
    try {
      view.setGroup(wanted.group());
      view.setOwner(wanted.owner());
    } catch (FileSystemException onlyRootMayGiveFilesAway) {
      // Then it is ours, as it would be with any editor.
    }
    if (!copyWithAcl(old, made) || !view.readAttributes().group().equals(wanted.group())) {
      view.setPermissions(sameForGroupAndOthers(wanted.permissions()));
    }
  }

  /**
   * Java can neither see nor copy a POSIX access control list. Without its list, a file's group
   * would get the rights that only some named users had. GNU cp copies it, and removes one that the
   * new file inherited from its directory. macOS shows no such rights in the mode.
   */
  private static boolean copyWithAcl(Path old, Path made) throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      Files.setPosixFilePermissions(made, Files.getPosixFilePermissions(old));
      return true;
    }
    try {
      return new ProcessBuilder(
                  "cp",
                  "-rT",
                  "--attributes-only",
                  "--preserve=mode",
                  old.toString(),
                  made.toString())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException noCp) {
      return false;
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
  }

  /** Leaves the group and the others the rights that both had, which is safe whoever they are. */
  private static Set<PosixFilePermission> sameForGroupAndOthers(Set<PosixFilePermission> old) {
    char[] mode = PosixFilePermissions.toString(old).toCharArray();
    for (int group = 3, others = 6; group < 6; group++, others++) {
      if (mode[group] != mode[others]) {
        mode[group] = '-';
        mode[others] = '-';
      }
    }
    return PosixFilePermissions.fromString(new String(mode));
  }
}
