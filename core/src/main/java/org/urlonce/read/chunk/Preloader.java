package org.urlonce.read.chunk;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.disk.DiskFile;
import org.urlonce.read.source.FileSource;
import org.urlonce.work.Background;

/**
 * Has the system read plain files some way ahead of a pass. Left to itself it reads only about a
 * chunk ahead, and so the threads would often wait for a file that is not in its cache. Without
 * this, 1 GB of the reference job from the disk takes 28% longer.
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

  private final BlockingQueue<Runnable> steps = new ArrayBlockingQueue<>(STEPS_AHEAD);
  private @Nullable Background thread;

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
      add(() -> preload(file, start));
    }
  }

  private synchronized void add(Runnable step) {
    thread = thread != null ? thread : Background.start("preloader", this::work);
    while (!steps.offer(step)) {
      steps.poll();
    }
  }

  private void work() {
    try {
      while (true) {
        steps.take().run();
      }
    } catch (InterruptedException closed) {
      // The pass has ended.
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try {
      if (thread != null) {
        thread.interrupt();
        thread.await();
      }
    } finally {
      IOUtils.closeQuietly(open);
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
