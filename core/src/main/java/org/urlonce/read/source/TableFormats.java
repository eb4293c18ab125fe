package org.urlonce.read.source;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.format.PartitionFolders;

/**
 * Refuses the folder of a Delta, Iceberg or Hudi table. Only its log says which of its Parquet
 * files count, so reading them all would bring deleted rows back.
 */
final class TableFormats {
  private TableFormats() {}

  /** Checks the files that were found for a job's inputs, or for one of its lists. */
  static void check(List<? extends Source> files, Finder finder) throws IOException {
    Map<String, List<Source>> byFolder =
        files.stream()
            .filter(file -> file.name().endsWith(".parquet"))
            .collect(
                Collectors.groupingBy(Source::folder, LinkedHashMap::new, Collectors.toList()));
    Set<String> checked = new HashSet<>();
    for (List<Source> neighbours : byFolder.values()) {
      Source file = neighbours.get(0);
      Deque<String> folder =
          new ArrayDeque<>(
              Arrays.asList((file.folder().isEmpty() ? "." : file.folder()).split("[/\\\\]", -1)));
      for (int below = file.depth(); !folder.isEmpty(); below--) {
        String path = String.join("/", folder);
        String own = folder.removeLast();
        String format =
            PartitionFolders.isPartition(own) || !checked.add(path) ? null : formatOf(path, finder);
        if (format != null && (file.depth() >= 0 || areAll(neighbours, finder))) {
          throw new UrlOnceException(
              path
                  + ": this is "
                  + format
                  + " table, whose folder holds its deleted rows too; export its rows as plain Parquet");
        } else if (format != null) {
          checked.remove(path);
        }
        if (below <= 0 && !PartitionFolders.isPartition(own) && !own.equals("data")) {
          break;
        } else if (folder.isEmpty() && !own.equals(".")) {
          folder.add(".");
        }
      }
    }
  }

  private static @Nullable String formatOf(String folder, Finder finder) throws IOException {
    if (!finder.namesIn(folder + "/_delta_log").isEmpty()) {
      return "a Delta";
    } else if (!finder.namesIn(folder + "/.hoodie").isEmpty()) {
      return "a Hudi";
    }
    return finder.namesIn(folder + "/metadata").stream()
            .anyMatch(name -> name.contains(".metadata.json"))
        ? "an Iceberg"
        : null;
  }

  /**
   * Whether several named files are all the Parquet files of their folder. A user who picks files
   * by name knows which ones count, but a shell pattern that takes them all does not.
   */
  private static boolean areAll(List<Source> named, Finder finder) throws IOException {
    String folder = named.get(0).folder();
    return named.size() > 1
        && named.size()
            == finder.namesIn(folder.isEmpty() ? "." : folder).stream()
                .filter(name -> name.endsWith(".parquet"))
                .count();
  }
}
