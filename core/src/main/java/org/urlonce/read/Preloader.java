package org.urlonce.read;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.disk.DiskFile;
import org.urlonce.work.Workers;

/**
 * Has the system read plain files some way ahead of a pass. Left to itself it reads only about a
 * chunk ahead, and so the threads would often wait for a file that is not in its cache.
 */
final class Preloader implements Closeable {
  static final int STEP_BYTES = 8 << 20;

  /**
   * Also the most steps that wait. An older one is dropped, since the pass has caught up with it.
   */
  static final int STEPS_AHEAD = 3;

  /** A step that is this quick found its bytes in the cache, and so will the next ones. */
  private static final long CACHED_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(STEPS_AHEAD),
          task -> new Thread(task, "urlonce-preloader"),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  private volatile long restEnds = System.nanoTime();

  /** It stays open from step to step, since FUSE empties a file's cache whenever it is opened. */
  private @Nullable DiskFile open;

  private @Nullable FileSource source;

  /** Notes that the pass has come to the bytes between two places in a file. */
  void passing(FileSource file, long from, long to) {
    long start = (to / STEP_BYTES + STEPS_AHEAD) * STEP_BYTES;
    if (from / STEP_BYTES < to / STEP_BYTES
        && start < file.size()
        && System.nanoTime() - restEnds >= 0) {
      thread.execute(() -> preload(file, start));
    }
  }

  @Override
  public void close() throws IOException {
    thread.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      thread.awaitTermination(1, TimeUnit.DAYS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    IOUtils.closeQuietly(open);
    if (interrupted) {
      throw Workers.cancelled();
    }
  }

  private void preload(FileSource file, long start) {
    long started = System.nanoTime();
    try {
      if (open == null || !file.equals(source)) {
        IOUtils.closeQuietly(open);
        open = file.openFile();
        source = file;
      }
      open.preload(start, STEP_BYTES);
    } catch (IOException leftToTheRealRead) {
      // The pass reads the same bytes, and says what is wrong with them.
    }
    if (System.nanoTime() - started < CACHED_NANOS) {
      restEnds = started + REST_NANOS;
    }
  }
}
