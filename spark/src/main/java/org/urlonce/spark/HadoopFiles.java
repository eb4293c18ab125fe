package org.urlonce.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.urlonce.FileStore;

/**
 * The files of any of Hadoop's file systems. It carries Hadoop's settings to the tasks as plain
 * text.
 */
final class HadoopFiles implements FileStore {
  private static final long serialVersionUID = 1;
  private static final Pattern ROOT = Pattern.compile("[a-zA-Z][\\w+.-]*:(?://[^/]*)?/|/|");

  private final HashMap<String, String> settings = new HashMap<>();
  private transient volatile @Nullable Configuration hadoop;

  HadoopFiles(Configuration configuration) {
    configuration.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    // Else removing a killed run's folder leaves its unfinished uploads, which S3 goes on billing.
    settings.put("fs.s3a.directory.operations.purge.uploads", "true");
  }

  /**
   * The path that a user means. Hadoop would take any colon before a slash for the end of a scheme.
   */
  static Path path(String name) {
    return rootOf(name).length() > 1 ? new Path(name) : new Path(null, null, name);
  }

  /** A path below a directory. */
  static Path child(Path directory, String name) {
    return new Path(directory, new Path(null, null, "./" + name));
  }

  org.apache.hadoop.fs.FileSystem of(Path path) throws IOException {
    Configuration known = hadoop;
    if (known == null) {
      known = new Configuration(false);
      settings.forEach(known::set);
      hadoop = known;
    }
    org.apache.hadoop.fs.FileSystem files = path.getFileSystem(known);
    // The raw file system writes no hidden checksum files, so the output is as on one machine.
    return files instanceof LocalFileSystem local ? local.getRaw() : files;
  }

  /**
   * Finds a file by its name or a pattern. The directories are walked here and Hadoop only matches
   * each part of the pattern, because its own walk would throw at a name with a colon.
   */
  @Override
  public List<Entry> find(String name) throws IOException {
    List<Entry> found = named(name);
    if (found.isEmpty()) {
      found = named(rootOf(name));
      for (String part :
          Pattern.compile("/+").splitAsStream(name.substring(rootOf(name).length())).toList()) {
        found = matches(found, part);
      }
    }
    if (found.isEmpty()) {
      throw new NoSuchFileException(name);
    }
    return found;
  }

  @Override
  public List<Entry> list(Entry directory) throws IOException {
    Path path = new Path(directory.location());
    return Arrays.stream(of(path).listStatus(path))
        .map(child -> entry(join(directory, child.getPath().getName()), child))
        .toList();
  }

  @Override
  public SeekableByteChannel open(URI location) throws IOException {
    Path path = new Path(location);
    return new HadoopChannel(of(path).open(path), of(path).getFileStatus(path).getLen());
  }

  private List<Entry> matches(List<Entry> parents, String part) throws IOException {
    GlobFilter pattern = new GlobFilter(part);
    List<Entry> found = new ArrayList<>();
    for (Entry parent : parents) {
      if (!pattern.hasPattern()) {
        found.addAll(named(join(parent, part.replaceAll("\\\\(.)", "$1"))));
      } else if (parent.isDirectory()) {
        list(parent).stream()
            .filter(child -> pattern.accept(new Path(child.location())))
            .forEach(found::add);
      }
    }
    return found;
  }

  private List<Entry> named(String name) throws IOException {
    Path path = path(name.isEmpty() ? "." : name);
    try {
      return List.of(entry(name, of(path).getFileStatus(path)));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  private static Entry entry(String name, FileStatus status) {
    return new Entry(name, status.getPath().toUri(), status.getLen(), status.isDirectory());
  }

  private static String join(Entry directory, String name) {
    return directory.name()
        + (directory.name().isEmpty() || directory.name().endsWith("/") ? "" : "/")
        + name;
  }

  /**
   * The root of a URI or an absolute path, such as "s3a://bucket/" or "/". It is empty for a
   * relative path.
   */
  private static String rootOf(String name) {
    Matcher root = ROOT.matcher(name);
    return root.lookingAt() ? root.group() : "";
  }
}
