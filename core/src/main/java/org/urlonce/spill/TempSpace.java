package org.urlonce.spill;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.io.IOUtils;
import org.urlonce.UrlOnceException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Background;
import org.urlonce.work.Budget;

/**
 * Where a run's spill files live: in a little memory first, so that small jobs touch no disk, and
 * then in private files that vanish with the process.
 */
public final class TempSpace implements Closeable {
  /**
   * A larger file is deleted on a thread of its own, since the system takes a while to free it, and
   * may wait for the disk.
   */
  private static final long QUICKLY_FREED = 16 << 20;

  private final Disk disk;
  private final Path directory;
  private final int blockBytes;
  private final AtomicLong memoryLeft;
  private final Semaphore spareFiles;
  private final LongAdder bytesWritten = new LongAdder();
  private final Set<SpillFile> files = ConcurrentHashMap.newKeySet();

  /** The threads that have deleted a large file, or still do. */
  private final Queue<Background> deleting = new ConcurrentLinkedQueue<>();

  /**
   * A space with {@code memory} bytes in memory, in which {@link #takeSpareFile} succeeds {@code
   * spareFiles} times.
   */
  public TempSpace(Disk disk, Path directory, long memory, int spareFiles) {
    this.spareFiles = new Semaphore(spareFiles);
    this.disk = disk;
    this.directory = directory;
    this.blockBytes = Budget.clamp(memory / 32, 64, 64 << 10);
    this.memoryLeft = new AtomicLong(memory);
  }

  /** Fails now, and not after an hour's work, if temporary files cannot go in a directory. */
  public static void check(Path directory) throws IOException {
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      String problem = Files.exists(directory) ? "not a writable directory" : "no such directory";
      throw explain(directory, new IOException(problem));
    }
  }

  public SpillFile newFile() {
    return newFile(0);
  }

  /** A file that may also use {@code ownMemory} bytes of the caller's memory. */
  public SpillFile newFile(long ownMemory) {
    SpillFile file = new SpillFile(this, ownMemory);
    files.add(file);
    return file;
  }

  /**
   * Whether a caller may have one more file than it needs. Data that is spread over several files
   * can be deleted part by part, but a process may have only a limited number of files open.
   */
  public boolean takeSpareFile() {
    return spareFiles.tryAcquire();
  }

  /** How many calls of {@link #takeSpareFile} would succeed now. */
  public int spareFiles() {
    return spareFiles.availablePermits();
  }

  /** Whether the disk has this much room now. */
  public boolean hasRoomFor(long bytes) {
    return directory.toFile().getUsableSpace() > bytes;
  }

  /** The bytes that reached a file. */
  public long bytesWritten() {
    return bytesWritten.sum();
  }

  /** Closes the files that are still open, and waits until all are gone. */
  @Override
  public void close() throws IOException {
    IOUtils.close(files.toArray(new SpillFile[0]));
    IOUtils.close(
        deleting.stream().<Closeable>map(thread -> thread::await).toArray(Closeable[]::new));
  }

  /** The size of a file's blocks in memory, and of its writes. */
  int blockBytes() {
    return blockBytes;
  }

  boolean takeBlock() {
    return memoryLeft.getAndUpdate(left -> left >= blockBytes ? left - blockBytes : left)
        >= blockBytes;
  }

  void closed(SpillFile file, long blocks) {
    files.remove(file);
    memoryLeft.addAndGet(blocks * blockBytes);
  }

  /**
   * Closes a file, which deletes it. Its content is not needed, so a failure to close it is
   * ignored.
   */
  void delete(DiskFile file, long bytes) {
    if (bytes <= QUICKLY_FREED) {
      IOUtils.closeQuietly(file);
    } else {
      deleting.removeIf(Background::hasSucceeded);
      deleting.add(Background.start("deleter", () -> IOUtils.closeQuietly(file)));
    }
  }

  void countWritten(int count) {
    bytesWritten.add(count);
  }

  /** On Unix the file is unlinked as soon as it is open, so not even kill -9 leaves it behind. */
  DiskFile createFile() throws IOException {
    return DiskFile.open(
        disk,
        directory.resolve("urlonce-" + Long.toHexString(ThreadLocalRandom.current().nextLong())),
        e -> explain(directory, e),
        /* secret= */ true,
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  IOException damaged() {
    return explain(directory, new IOException("a temporary file was damaged"));
  }

  private static IOException explain(Path directory, IOException cause) {
    IOException named = UrlOnceException.about("temporary directory " + directory, cause);
    return new UrlOnceException(named.getMessage() + "; choose another with -T", cause);
  }
}
