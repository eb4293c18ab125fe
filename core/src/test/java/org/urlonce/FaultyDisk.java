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
import java.util.concurrent.atomic.AtomicInteger;
import org.urlonce.disk.Disk;

/**
 * A disk on which the Nth call of one kind goes wrong. Its reads and writes may also transfer fewer
 * bytes than were asked for.
 */
final class FaultyDisk extends Disk {
  enum Fault {
    OPEN,
    READ,
    WRITE,
    /** The disk is full: this write and all later ones fail. */
    FULL,
    SYNC,
    RENAME,
    /** A bit of a temporary file changes. */
    FLIP,
    /** A temporary file loses its end. */
    CUT,
    /** A mapping fails, or a page of it cannot be read. */
    MAP,
    /** A temporary file loses its end between being mapped and being copied. */
    CUT_WHILE_MAPPED
  }

  private static final int MOST_AT_ONCE = 700;

  final Set<FileChannel> opened = ConcurrentHashMap.newKeySet();
  volatile boolean struck;

  private final Set<FileChannel> temporary = ConcurrentHashMap.newKeySet();
  private final Fault fault;
  private final AtomicInteger callsLeft;

  private static final ThreadLocal<FileChannel> reading = new ThreadLocal<>();

  /** Reads of a hundred bytes or more are mapped. */
  FaultyDisk(Fault fault, int call) {
    super(100);
    this.fault = fault;
    this.callsLeft = new AtomicInteger(call);
  }

  @Override
  public FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
      throws IOException {
    failIf(Fault.OPEN, "Too many open files");
    FileChannel file = super.open(path, options, mode);
    opened.add(file);
    if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      temporary.add(file);
    }
    return file;
  }

  @Override
  public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
    failIf(Fault.READ, "Input/output error");
    if (temporary.contains(file) && strikes(Fault.CUT)) {
      file.truncate(position + into.remaining() / 2);
    }
    reading.set(file);
    int start = into.position();
    int count =
        super.read(file, position, into.limit(Math.min(into.limit(), start + MOST_AT_ONCE)));
    if (temporary.contains(file) && count > 0 && strikes(Fault.FLIP)) {
      int at = start + (int) (position % count);
      into.put(at, (byte) (into.get(at) ^ 0x10));
    }
    return count;
  }

  @Override
  protected void copyMapped(ByteBuffer window, ByteBuffer into) throws IOException {
    if (temporary.contains(reading.get()) && strikes(Fault.CUT_WHILE_MAPPED)) {
      reading.get().truncate(0);
    } else if (strikes(Fault.MAP)) {
      into.put(window.limit(window.limit() / 2));
      throw new InternalError("a fault occurred in an unsafe memory access operation");
    }
    super.copyMapped(window, into);
  }

  @Override
  public void write(FileChannel file, ByteBuffer from) throws IOException {
    failIf(Fault.WRITE, "Input/output error");
    failIf(Fault.FULL, "No space left on device");
    int limit = from.limit();
    super.write(file, from.limit(Math.min(limit, from.position() + MOST_AT_ONCE)));
    from.limit(limit);
  }

  @Override
  public void sync(FileChannel file) throws IOException {
    failIf(Fault.SYNC, "Input/output error");
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    failIf(Fault.RENAME, "Input/output error");
    super.rename(from, to);
  }

  private void failIf(Fault kind, String message) throws IOException {
    if (strikes(kind)) {
      throw new IOException(message);
    }
  }

  /** How many calls of the fault's kind are left before it strikes. */
  int callsLeft() {
    return callsLeft.get();
  }

  private boolean strikes(Fault kind) {
    if (kind != fault) {
      return false;
    }
    int left = callsLeft.decrementAndGet();
    boolean strikes = left == 0 || (left < 0 && fault == Fault.FULL);
    struck = struck || strikes;
    return strikes;
  }
}
