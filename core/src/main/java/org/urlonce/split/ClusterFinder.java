package org.urlonce.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.FileStore;
import org.urlonce.Input;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.read.source.DirectoryFilter;
import org.urlonce.read.source.DirectoryWalk;
import org.urlonce.read.source.Finder;
import org.urlonce.read.source.Source;

/** Finds files in a {@link FileStore}. */
final class ClusterFinder implements Finder {
  private final FileStore files;

  ClusterFinder(FileStore files) {
    this.files = files;
  }

  @Override
  public List<? extends Source> find(Input input, DirectoryFilter filter, long marks)
      throws IOException {
    if (input instanceof Input.StreamInput stream) {
      throw new UsageException(stream.name() + ": a job in splits reads only files");
    }
    String name =
        input instanceof Input.NamedInput named
            ? named.name()
            : ((Input.FileInput) input).path().toString();
    Walk walk = new Walk(filter);
    try {
      for (FileStore.Entry entry : files.find(name)) {
        walk.add(entry, name, entry.name().equals(name));
      }
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    return walk
        .files(Comparator.comparing(entry -> entry.name().getBytes(UTF_8), Arrays::compareUnsigned))
        .stream()
        .map(entry -> new StoreSource(files, entry, marks))
        .toList();
  }

  @Override
  public boolean isFile(String name) {
    try {
      List<FileStore.Entry> found = files.find(name);
      return found.size() == 1 && !found.get(0).isDirectory();
    } catch (IOException | IllegalArgumentException none) {
      return false;
    }
  }

  @Override
  public List<String> namesIn(String folder) throws IOException {
    List<String> names = new ArrayList<>();
    try {
      for (FileStore.Entry entry : files.find(folder)) {
        for (FileStore.Entry child :
            entry.isDirectory() ? files.list(entry) : List.<FileStore.Entry>of()) {
          names.add(ownNameOf(child));
        }
      }
    } catch (NoSuchFileException | FileNotFoundException none) {
      return List.of();
    }
    return names;
  }

  private static String ownNameOf(FileStore.Entry entry) {
    return entry.name().substring(entry.name().lastIndexOf('/') + 1);
  }

  private final class Walk extends DirectoryWalk<FileStore.Entry> {
    Walk(DirectoryFilter filter) {
      super(filter);
    }

    @Override
    protected String ownName(FileStore.Entry entry) {
      return ownNameOf(entry);
    }

    @Override
    protected @Nullable Object folderKey(FileStore.Entry entry) {
      return entry.isDirectory() ? entry.location() : null;
    }

    @Override
    protected List<FileStore.Entry> children(FileStore.Entry folder) throws IOException {
      return files.list(folder);
    }
  }
}
