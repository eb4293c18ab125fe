package org.urlonce.read.source;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.settings.StoreHooks;

/** Says which files in a directory are data, on any file system. */
public final class DirectoryFilter {
  /** What Hadoop and Spark leave beside their output. */
  private static final Set<String> BOOKKEEPING =
      Set.of("_SUCCESS", "_temporary", "_spark_metadata", "_metadata", "_common_metadata");

  private final List<String> globs;
  private final List<PathMatcher> matchers = new ArrayList<>();
  private boolean used;
  private boolean matched;

  /**
   * Takes the files whose name matches one of the patterns, or all files if there is no pattern.
   */
  public DirectoryFilter(List<String> globs) {
    this.globs = globs;
    for (String glob : globs) {
      if (glob.contains("/")) {
        throw new UsageException(
            "--glob matches a file's name, which has no slash: '" + glob + "'");
      }
      try {
        matchers.add(FileSystems.getDefault().getPathMatcher("glob:" + glob));
      } catch (PatternSyntaxException e) {
        throw new UsageException("--glob '" + glob + "': " + e.getDescription());
      }
    }
  }

  /** Whether a folder is looked into. */
  public boolean enters(String name) {
    used = true;
    return !name.startsWith(".") && !BOOKKEEPING.contains(name);
  }

  /** Whether a file in this directory, or in a folder below it, is read. */
  public boolean takes(String directory, String name) throws UrlOnceException {
    if (name.equals(StoreHooks.MARKER)) {
      throw new UrlOnceException(
          directory
              + ": this is or holds a seen store, which cannot be read as files of URLs; --seen with --dry-run leaves out its keys, and seen export prints them");
    }
    boolean takes =
        enters(name)
            && !name.endsWith(".crc")
            && !name.endsWith("._COPYING_")
            && !name.startsWith("_committed_")
            && !name.startsWith("_started_")
            && !name.startsWith("~$")
            && !name.equalsIgnoreCase("Thumbs.db")
            && !name.equalsIgnoreCase("desktop.ini")
            && (globs.isEmpty() || matchers.stream().anyMatch(glob -> glob.matches(Path.of(name))));
    matched |= takes;
    return takes;
  }

  /** Fails if there are patterns, and they have picked nothing. */
  public void checkUsed() throws UrlOnceException {
    if (!globs.isEmpty() && !used) {
      throw new UsageException("--glob picks among the files of a directory, and no input has any");
    } else if (!globs.isEmpty() && !matched) {
      throw new UrlOnceException("no file matches --glob '" + String.join("' or '", globs) + "'");
    }
  }
}
