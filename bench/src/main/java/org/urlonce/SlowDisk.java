package org.urlonce;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.urlonce.bench.SerialShare;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/**
 * Stands in for a machine with many cores. Each input and output gives and takes only 1 MB a
 * second, so a job's time shows how many files it works on at once, and not how many cores it has.
 * It is in this package to reach a job's settings.
 */
public final class SlowDisk extends Disk {
  private static final int NANOS_PER_BYTE = 1000;

  /** These are as quick as the system's cache makes them. */
  private final Set<FileChannel> temporary = ConcurrentHashMap.newKeySet();

  private SlowDisk() {}

  /**
   * Takes a folder of shards, and writes to {@code out}. A second argument has their keys joined.
   */
  public static void main(String[] args) throws IOException {
    JobBuilder job = SerialShare.shardsJob(args[0], "out").threads(32);
    if (args.length > 1) {
      job.printKey(true).output(Output.file(Path.of("out")));
    }
    Engine.run(job.build().settings(), new SlowDisk(), KeyHash::random);
  }

  @Override
  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    FileChannel file = super.open(path, options, mode);
    if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      temporary.add(file);
    }
    return file;
  }

  @Override
  public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
    int count = super.read(file, position, into);
    pause(file, count);
    return count;
  }

  @Override
  public void write(FileChannel file, ByteBuffer from) throws IOException {
    int before = from.remaining();
    super.write(file, from);
    pause(file, before - from.remaining());
  }

  private void pause(FileChannel file, long bytes) {
    LockSupport.parkNanos(temporary.contains(file) ? 0 : bytes * NANOS_PER_BYTE);
  }
}
