package org.urlonce.format;

import java.nio.file.Path;
import java.util.Locale;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.UsageException;

/** What the name of an output promises. */
public final class FileNames {
  private FileNames() {}

  /** Whether a name is that of a file which stores columns. */
  public static boolean promisesColumns(Path file) {
    return Format.ofFile(file.toString()) == Format.PARQUET;
  }

  /** Refuses a name that promises a sitemap, for the URLs that were taken out of some files. */
  public static void checkForExtracted(Path file) {
    if (file.toString().matches("(?is).*\\.xml(\\.(gz|zstd?|xz|bz2))?")) {
      throw new UsageException(
          file + ": the URLs are written as a plain list; end the name in .txt");
    }
  }

  /** Refuses a name that promises another format than is written: columns, or else text. */
  public static void check(Path file, boolean writesColumns) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    boolean promisesText =
        name.endsWith(".txt")
            || name.endsWith(".json")
            || !Format.ofFile(name).isPlain()
            || Compression.ofFile(name) != Compression.NONE;
    if (writesColumns && promisesText && !promisesColumns(file)) {
      throw new UsageException(
          file
              + ": the rows are written as Parquet; end the name in .parquet, or add --print-key for a list");
    } else if (!writesColumns && promisesColumns(file)) {
      throw new UsageException(
          file
              + ": urlonce writes .parquet only as a copy of Parquet rows; end the name in .txt, .csv or the like");
    }
  }
}
