package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.FileOperationInfo;
import org.urlonce.disk.Disk;

/**
 * Records, at each file operation of a job and its store, what would be left of a folder if the job
 * stopped there. RocksDB does not report when it syncs a folder, so the names in its folders count
 * as durable at once. So do the small files whose writes it does not report.
 */
final class Crashes extends Disk implements Closeable {
  /** The recorded states. Each maps paths to contents, and a folder's path ends with a slash. */
  final Set<Map<String, String>> states = new LinkedHashSet<>();

  private final Path root;
  private final Map<FileChannel, Path> paths = new HashMap<>();
  private final Map<Object, String> syncedContents = new HashMap<>();
  private final Map<Object, Map<String, Entry>> syncedNames = new HashMap<>();
  private final Set<Object> writtenByRocksDb = new HashSet<>();

  /** Files are kept open, so that the system cannot reuse their inode numbers for other files. */
  private final Map<Object, FileChannel> pinned = new HashMap<>();

  private final AbstractEventListener rocksDb =
      new AbstractEventListener(
          AbstractEventListener.EnabledEventCallback.SHOULD_BE_NOTIFIED_ON_FILE_IO,
          AbstractEventListener.EnabledEventCallback.ON_FILE_WRITE_FINISH,
          AbstractEventListener.EnabledEventCallback.ON_FILE_SYNC_FINISH) {
        @Override
        public boolean shouldBeNotifiedOnFileIO() {
          return true;
        }

        @Override
        public void onFileWriteFinish(FileOperationInfo write) {
          Uncheck.run(
              () -> note(() -> writtenByRocksDb.add(entry(Path.of(write.getPath())).identity())));
        }

        @Override
        public void onFileSyncFinish(FileOperationInfo sync) {
          Uncheck.run(() -> note(() -> makeDurable(Path.of(sync.getPath()))));
        }
      };

  private record Entry(Object identity, boolean isFolder) {}

  /** All that is in the folder now is durable. */
  Crashes(Path root) throws IOException {
    this.root = root;
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.toList()) {
        makeDurable(path);
      }
    }
  }

  FileHooks seams() {
    return new FileHooks(this, List.of(rocksDb));
  }

  @Override
  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    FileChannel file = super.open(path, options, mode);
    note(() -> paths.put(file, path));
    return file;
  }

  @Override
  public void write(FileChannel file, ByteBuffer from) throws IOException {
    super.write(file, from);
    note(() -> {});
  }

  @Override
  public void sync(FileChannel file) throws IOException {
    note(
        () -> {
          if (paths.get(file).startsWith(root)) {
            makeDurable(paths.get(file));
          }
        });
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    super.rename(from, to);
    note(() -> {});
  }

  @Override
  public void close() throws IOException {
    note(() -> {});
    rocksDb.close();
    IOUtils.close(pinned.values().toArray(new FileChannel[0]));
  }

  /**
   * Notes three states: after a kill, and after a power cut that leaves all names or only synced
   * ones.
   */
  private synchronized void note(IORunnable event) throws IOException {
    event.run();
    while (true) {
      try {
        Map<String, String> killed = new TreeMap<>();
        Map<String, String> named = new TreeMap<>();
        Map<String, String> synced = new TreeMap<>();
        walk(root, "", killed, named);
        collect(entry(root), "", synced);
        states.addAll(List.of(killed, named, synced));
        return;
      } catch (NoSuchFileException removedByAnotherThread) {
        // Walk the folder again.
      }
    }
  }

  private void walk(
      Path folder, String prefix, Map<String, String> killed, Map<String, String> named)
      throws IOException {
    if (isDatabase(prefix)) {
      makeDurable(folder);
    }
    for (Map.Entry<String, Entry> each : list(folder).entrySet()) {
      Path path = folder.resolve(each.getKey());
      Object identity = each.getValue().identity();
      String name = prefix + each.getKey() + (each.getValue().isFolder() ? "/" : "");
      killed.put(name, each.getValue().isFolder() ? "" : Files.readString(path, ISO_8859_1));
      if (isDatabase(prefix) && !writtenByRocksDb.contains(identity)) {
        syncedContents.put(identity, killed.get(name));
      }
      named.put(name, syncedContents.getOrDefault(identity, ""));
      if (each.getValue().isFolder()) {
        walk(path, name, killed, named);
      }
    }
  }

  private void collect(Entry folder, String prefix, Map<String, String> synced) {
    syncedNames
        .getOrDefault(folder.identity(), Map.of())
        .forEach(
            (name, entry) -> {
              synced.put(
                  prefix + name + (entry.isFolder() ? "/" : ""),
                  syncedContents.getOrDefault(entry.identity(), ""));
              if (entry.isFolder()) {
                collect(entry, prefix + name + "/", synced);
              }
            });
  }

  private void makeDurable(Path path) throws IOException {
    if (entry(path).isFolder()) {
      syncedNames.put(entry(path).identity(), list(path));
    } else {
      syncedContents.put(entry(path).identity(), Files.readString(path, ISO_8859_1));
    }
  }

  private Map<String, Entry> list(Path folder) throws IOException {
    Map<String, Entry> entries = new HashMap<>();
    try (Stream<Path> paths = Files.list(folder)) {
      for (Path path : paths.toList()) {
        entries.put(path.getFileName().toString(), entry(path));
      }
    }
    return entries;
  }

  private Entry entry(Path path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    if (!pinned.containsKey(file.fileKey())) {
      pinned.put(file.fileKey(), FileChannel.open(path));
    }
    return new Entry(file.fileKey(), file.isDirectory());
  }

  private static boolean isDatabase(String folder) {
    return folder.endsWith("/keys/") || folder.endsWith("/keys.new/");
  }
}
