package org.urlonce;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.urlonce.bench.SerialShare;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/**
 * Stands in for a machine with many cores. Each file gives and takes only 1 MB a second, so a job's
 * time shows how many files it works on at once, and not how many cores it has. It is in this
 * package to reach a job's settings.
 */
public final class SlowDisk extends Disk {
  private static final int NANOS_PER_BYTE = 1000;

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
  public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
    int count = super.read(file, position, into);
    LockSupport.parkNanos((long) count * NANOS_PER_BYTE);
    return count;
  }

  @Override
  public void write(FileChannel file, ByteBuffer from) throws IOException {
    int before = from.remaining();
    super.write(file, from);
    LockSupport.parkNanos((long) (before - from.remaining()) * NANOS_PER_BYTE);
  }
}
