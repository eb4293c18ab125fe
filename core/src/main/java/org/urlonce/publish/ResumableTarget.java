package org.urlonce.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/**
 * A directory whose finished files outlive the run, for a later run of the same job. Its staged
 * path holds:
 *
 * <pre>
 * output/  the files that are whole and synced
 * begun/   those that are being written
 * sizes    a line for each finished file, with the size that it was written with
 * job      identifies the job that made the files in output/
 * </pre>
 *
 * The published directory has a hidden receipt, by which the job knows its own result.
 */
public final class ResumableTarget implements Target {
  private static final String RECEIPT = ".urlonce-job";

  private final Disk disk;
  private final StagedPath staged;
  private final Path output;
  private final Path shown;
  private final DirectoryTarget whole;
  private final Path made;
  private final Path begun;
  private final Path sizeLog;
  private final boolean wasPublished;
  private final Map<String, Path> unfinished = new ConcurrentHashMap<>();
  private final AtomicLong files = new AtomicLong();
  private @Nullable Supplier<String> unchecked;

  ResumableTarget(Disk disk, StagedPath staged, Path output, Path shown) throws IOException {
    this.disk = disk;
    this.staged = staged;
    this.output = output;
    this.shown = shown;
    this.wasPublished = isResult(output);
    this.whole = new DirectoryTarget(disk, staged, shown, /* durable= */ false);
    this.made = wasPublished ? output : whole.made();
    staged.checkIsAlone();
    this.begun = staged.path().resolve("begun");
    this.sizeLog = staged.path().resolve("sizes");
    FileUtils.deleteDirectory(begun.toFile());
    Files.createDirectory(begun);
  }

  /** Whether a directory was published by such a target. */
  static boolean isResult(Path directory) {
    return Files.isRegularFile(directory.resolve(RECEIPT));
  }

  /**
   * The directory's receipt, if the directory is published already. Nothing is written to it then.
   */
  public Optional<byte[]> receipt() throws IOException {
    return wasPublished
        ? Optional.of(Files.readAllBytes(output.resolve(RECEIPT)))
        : Optional.empty();
  }

  /**
   * Sets the text that identifies the job. The supplier is called when the first file is needed,
   * and files that another job left are deleted then.
   */
  public synchronized void makeFilesFor(Supplier<String> job) {
    unchecked = job;
  }

  /** The size of each file, by its name. */
  public Map<String, Long> sizes() throws IOException {
    dropFilesOfOtherJob();
    return sizesNow();
  }

  public void writeReceipt(byte[] receipt) throws IOException {
    DiskFile.writeWhole(disk, begun.resolve(RECEIPT), made.resolve(RECEIPT), receipt, shown);
  }

  @Override
  public boolean has(String name) throws IOException {
    if (name.equals(RECEIPT)) {
      throw new UrlOnceException(
          shown.resolve(name) + ": --resume needs this name for itself; rename the input");
    }
    dropFilesOfOtherJob();
    return wasPublished || Files.exists(made.resolve(name));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    if (has(name)) {
      return OutputStream.nullOutputStream();
    }
    Path file = begun.resolve(Long.toString(files.incrementAndGet()));
    unfinished.put(name, file);
    return DiskFile.open(
        disk, file, shown.resolve(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  @Override
  public void finish(String name) throws IOException {
    Path file = unfinished.remove(name);
    if (file != null) {
      whole.sync(file);
      logSize(name, Files.size(file));
      try {
        disk.rename(file, whole.placeOf(name));
      } catch (IOException e) {
        throw UrlOnceException.about(shown.resolve(name), e);
      }
    }
  }

  /** Syncs only the directories, since each file was synced when it was finished. */
  @Override
  public void prepare() throws IOException {
    if (!wasPublished) {
      whole.syncAll(Files::isDirectory);
    }
  }

  /**
   * Syncs the parent directories even if the output was published already, since the run that
   * published it may have been stopped before the rename was durable.
   */
  @Override
  public void commit() throws IOException {
    if (!wasPublished) {
      whole.commit();
    }
    staged.syncParents();
  }

  @Override
  public void revert() throws IOException {
    whole.revert();
  }

  @Override
  public void close() throws IOException {
    try (whole) {
      if (!wasPublished && Files.exists(made) && !PathUtils.isEmptyDirectory(made)) {
        staged.keep();
        FileUtils.deleteDirectory(begun.toFile());
      }
    }
  }

  private synchronized void dropFilesOfOtherJob() throws IOException {
    if (unchecked == null) {
      return;
    }
    Path note = staged.path().resolve("job");
    byte[] text = unchecked.get().getBytes(UTF_8);
    if (!Files.exists(note) || !Arrays.equals(Files.readAllBytes(note), text)) {
      // After a power cut, no old file may lie beside the new note, and no new file beside the old
      // note.
      PathUtils.cleanDirectory(made);
      DiskFile.syncDirectory(disk, made, shown);
      DiskFile.writeWhole(disk, begun.resolve("sizes"), sizeLog, new byte[0], shown);
      DiskFile.writeWhole(disk, begun.resolve("job"), note, text, shown);
      DiskFile.syncDirectory(disk, staged.path(), shown);
      DiskFile.syncDirectory(disk, requireNonNull(staged.path().getParent()), shown);
    }
    dropFilesOfOtherSize();
    unchecked = null;
  }

  private void dropFilesOfOtherSize() throws IOException {
    Set<String> written =
        Files.exists(sizeLog) ? new HashSet<>(Files.readAllLines(sizeLog, ISO_8859_1)) : Set.of();
    for (Map.Entry<String, Long> file : sizesNow().entrySet()) {
      if (!written.contains(line(file.getKey(), file.getValue()))) {
        Files.delete(made.resolve(file.getKey()));
      }
    }
  }

  /** The line end comes first, so that a line which a crash has torn does not spoil the next. */
  private void logSize(String name, long size) throws IOException {
    try (DiskFile log =
        DiskFile.open(disk, sizeLog, shown, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      log.write(("\n" + line(name, size)).getBytes(ISO_8859_1));
      log.sync();
    }
  }

  private static String line(String name, long size) {
    return URLEncoder.encode(Path.of(name).toString(), UTF_8) + " " + size + ".";
  }

  private Map<String, Long> sizesNow() throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(made)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        sizes.put(made.relativize(file).toString(), Files.size(file));
      }
    }
    sizes.remove(RECEIPT);
    return sizes;
  }
}
