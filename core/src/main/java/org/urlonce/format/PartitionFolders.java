package org.urlonce.format;

import java.util.Arrays;
import java.util.List;
import org.urlonce.UrlOnceException;

/** Hive, Spark and pandas may keep a column only in the names of folders, such as lang=en. */
public final class PartitionFolders {
  private PartitionFolders() {}

  /** Whether a folder's name holds a column's value. */
  public static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0;
  }

  /**
   * Refuses to put two files into one output if their folders differ in a partition such as lang=en
   * that is not among {@code columns}. The output would lose that value.
   */
  public static void checkSame(String file, String other, List<String> columns)
      throws UrlOnceException {
    if (!of(file, columns).equals(of(other, columns))) {
      throw new UrlOnceException(
          file
              + " and "
              + other
              + " have a column in their folders' names, which a shared output would lose;"
              + " --output-dir keeps the folders, and --format parquet joins the files as they are");
    }
  }

  private static List<String> of(String file, List<String> columns) {
    String[] parts = file.split("[/\\\\]", -1);
    return Arrays.stream(parts, 0, parts.length - 1)
        .filter(
            part -> isPartition(part) && !columns.contains(part.substring(0, part.indexOf('='))))
        .toList();
  }
}
