package org.urlonce.disk;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import org.apache.commons.io.function.IOBiConsumer;

/**
 * Reads by mapping a window, copying it and unmapping it at once, since mapped pages count as
 * resident. Java 17 can unmap only through {@code Unsafe}, and Java 22 on has arenas for it;
 * neither can be named in code for 17, hence the reflection.
 *
 * <p>With plain reads, 1 GB of the reference job takes 27% longer.
 */
final class Mapping {
  private interface Copier {
    void copy(
        FileChannel file, long position, ByteBuffer into, IOBiConsumer<ByteBuffer, ByteBuffer> copy)
        throws IOException, ReflectiveOperationException;
  }

  private static final Copier COPIER = copier();

  private Mapping() {}

  /**
   * Fills the buffer, or returns false and leaves it to a plain read: the file cannot be mapped, or
   * is shorter than it was.
   */
  static boolean copy(
      FileChannel file, long position, ByteBuffer into, IOBiConsumer<ByteBuffer, ByteBuffer> copy)
      throws IOException {
    int start = into.position();
    try {
      // Mapping past the end would extend a writable file with zeros.
      if (position + into.remaining() > file.size()) {
        return false;
      }
      long end = position + into.remaining();
      COPIER.copy(file, position, into, copy.andThen(Mapping::awaitFault));
      if (end <= file.size()) {
        return true;
      }
      into.position(start);
      return false;
    } catch (ClosedChannelException e) {
      throw e;
    } catch (IOException | InvocationTargetException | InternalError e) {
      // InternalError is how the JVM reports a page that vanished because the file shrank.
      into.position(start);
      return false;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot unmap files on this JVM", e);
    }
  }

  /**
   * The JVM reports a page that has vanished only at its next call for help, such as that for an
   * array of arrays. Left to chance, it might do so while it unmaps, where any error ends it.
   */
  private static void awaitFault(ByteBuffer window, ByteBuffer into) {
    int[][] unused = new int[into.remaining() + 1][0];
  }

  private static Copier copier() {
    try {
      return Runtime.version().feature() >= 22 ? withArenas() : withUnsafe();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot unmap files on this JVM", e);
    }
  }

  private static Copier withUnsafe() throws ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    var unmap = unsafe.getClass().getMethod("invokeCleaner", ByteBuffer.class);
    return (file, position, into, copy) -> {
      ByteBuffer window = file.map(FileChannel.MapMode.READ_ONLY, position, into.remaining());
      try {
        copy.accept(window, into);
      } finally {
        unmap.invoke(unsafe, window);
      }
    };
  }

  private static Copier withArenas() throws ReflectiveOperationException {
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    var open = arenas.getMethod("ofConfined");
    var close = arenas.getMethod("close");
    var map =
        FileChannel.class.getMethod(
            "map", FileChannel.MapMode.class, long.class, long.class, arenas);
    var view = map.getReturnType().getMethod("asByteBuffer");
    return (file, position, into, copy) -> {
      Object arena = open.invoke(null);
      try {
        long size = into.remaining();
        Object window = map.invoke(file, FileChannel.MapMode.READ_ONLY, position, size, arena);
        copy.accept((ByteBuffer) view.invoke(window), into);
      } finally {
        close.invoke(arena);
      }
    };
  }
}
