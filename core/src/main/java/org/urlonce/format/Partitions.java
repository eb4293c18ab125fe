package org.urlonce.format;

import java.util.Arrays;
import java.util.List;
import org.urlonce.UrlOnceException;

/** Hive, Spark and pandas may keep a column only in the names of folders, such as lang=en. */
final class Partitions {
  private Partitions() {}

  /** Refuses to join the rows of two files if that would lose what tells their folders apart. */
  static void checkSame(String file, String other) throws UrlOnceException {
    if (!of(file).equals(of(other))) {
      throw new UrlOnceException(
          file
              + " and "
              + other
              + " have a column in their folders' names, which a shared output would lose;"
              + " --output-dir keeps the folders, and --format parquet joins the files as they are");
    }
  }

  private static List<String> of(String file) {
    String[] parts = file.split("[/\\\\]", -1);
    return Arrays.stream(parts, 0, parts.length - 1).filter(part -> part.indexOf('=') > 0).toList();
  }
}
