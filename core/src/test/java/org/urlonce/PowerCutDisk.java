package org.urlonce;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.urlonce.disk.Disk;

/** A disk that knows what a power cut would leave: only synced content, under only synced names. */
final class PowerCutDisk extends Disk {
  private final Path root;
  private final Map<FileChannel, Object> identities = new ConcurrentHashMap<>();
  private final Map<Object, String> contents = new ConcurrentHashMap<>();
  private final Map<Object, Map<String, Object>> directories = new ConcurrentHashMap<>();

  /** Is run after each rename, which a file system may make durable at any time. */
  IORunnable afterRename = () -> {};

  /** All that is under the root now is durable. */
  PowerCutDisk(Path root) throws IOException {
    this.root = root;
    syncIf(any -> true);
  }

  @Override
  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    FileChannel file = super.open(path, options, mode);
    if (!options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      identities.put(file, identity(path));
    }
    return file;
  }

  @Override
  public void sync(FileChannel file) throws IOException {
    syncIf(identities.get(file)::equals);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    super.rename(from, to);
    afterRename.run();
  }

  /** The content that the file which now has this name would have after a power cut. */
  String contentOf(Path file) throws IOException {
    return contents.getOrDefault(identity(file), "");
  }

  /** The files that a power cut would leave for sure, by their names below the root. */
  Map<String, String> survivors() throws IOException {
    Map<String, String> files = new TreeMap<>();
    collect("", identity(root), files);
    return files;
  }

  private void collect(String prefix, Object directory, Map<String, String> files) {
    directories
        .get(directory)
        .forEach(
            (name, entry) -> {
              if (directories.containsKey(entry)) {
                collect(prefix + name + "/", entry, files);
              } else {
                files.put(prefix + name, contents.getOrDefault(entry, ""));
              }
            });
  }

  private void syncIf(Predicate<Object> wanted) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        if (wanted.test(identity(path)) && Files.isDirectory(path)) {
          Map<String, Object> entries = new HashMap<>();
          for (String name : Fixtures.names(path)) {
            entries.put(name, identity(path.resolve(name)));
          }
          directories.put(identity(path), entries);
        } else if (wanted.test(identity(path))) {
          contents.put(identity(path), Files.readString(path));
        }
      }
    }
  }

  private static Object identity(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  /** Makes a stream that the test has opened known. */
  void track(FileOutputStream stream, Path path) throws IOException {
    identities.put(stream.getChannel(), identity(path));
  }
}
