package org.urlonce.disk;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Workers;

/**
 * Waits for the reader of a pipe to take what was written. Java has no call that tells whether the
 * reader is gone, so this needs the JDK's own {@code poll}: the package {@code sun.nio.ch} must be
 * open to us, as the command's jar asks.
 */
final class Pipe {
  private static final int TYPE_BITS = 0xF000;
  private static final int FIFO = 0x1000;
  private static final int LONGEST_NAP = 50;
  private static final long NOTICE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final FileDescriptor descriptor;
  private final java.lang.reflect.Method poll;

  /** It counts the bytes in the pipe. It is never closed, since that would close the pipe. */
  private final FileInputStream content;

  private Pipe(FileDescriptor descriptor) throws ReflectiveOperationException {
    this.descriptor = descriptor;
    this.poll =
        open(
            Class.forName("sun.nio.ch.Net")
                .getDeclaredMethod("poll", FileDescriptor.class, int.class, long.class));
    this.content = new FileInputStream(descriptor);
  }

  /** The pipe that a channel writes to, or null if it is none, or none that we can watch. */
  static @Nullable Pipe of(FileChannel channel) throws IOException {
    if (!FileChannel.class.getModule().isOpen("sun.nio.ch", Pipe.class.getModule())
        || !System.getProperty("os.name").equals("Linux")) {
      return null;
    }
    try {
      FileDescriptor descriptor =
          (FileDescriptor) open(channel.getClass().getDeclaredField("fd")).get(channel);
      Object number =
          open(Class.forName("sun.nio.ch.IOUtil").getDeclaredMethod("fdVal", FileDescriptor.class))
              .invoke(null, descriptor);
      int mode = (int) Files.getAttribute(Path.of("/proc/self/fd/" + number), "unix:mode");
      return (mode & TYPE_BITS) == FIFO ? new Pipe(descriptor) : null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot watch a pipe on this JVM", e);
    }
  }

  /** Waits until the pipe is empty, and runs an action again and again if that takes long. */
  void awaitTaken(Runnable whenSlow) throws IOException {
    long started = System.nanoTime();
    for (int nap = 1; content.available() > 0; nap = Math.min(LONGEST_NAP, 2 * nap)) {
      Workers.checkInterrupt();
      if (losesReader(nap) && content.available() > 0) {
        throw new IOException("Broken pipe");
      } else if (System.nanoTime() - started > NOTICE_NANOS) {
        whenSlow.run();
      }
    }
  }

  /** Sleeps. No event is asked for, so only the loss of the last reader ends that early. */
  private boolean losesReader(long milliseconds) throws IOException {
    try {
      return (int) poll.invoke(null, descriptor, 0, milliseconds) != 0;
    } catch (ReflectiveOperationException e) {
      throw new IOException("cannot watch the pipe", e);
    }
  }

  private static <T extends java.lang.reflect.AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }
}
