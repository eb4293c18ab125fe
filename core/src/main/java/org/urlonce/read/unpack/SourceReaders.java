package org.urlonce.read.unpack;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.format.BadRecordException;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;

/**
 * Opens and closes the sources that can only be read from their start. The next few compressed
 * files are decoded at once, each on its own thread: into its share of the memory, and then into a
 * {@link DiskReadAhead}.
 */
public final class SourceReaders implements Closeable {
  private static final int USUAL_WINDOW = WindowException.LEAST_WINDOW;

  private static final int SMALL_FILES_PER_CHUNK = 8;
  private static final int LARGEST_RING = 1 << 28;

  /** A temporary file takes up to this many times its file's size. */
  private static final int SPILL_PER_FILE_BYTE = 8;

  private final List<Source> sources;
  private final Limits limits;
  private final Deque<SourceReader> files = new ArrayDeque<>();
  private final ReaderMemory shared;
  private final AtomicLong lastWait = new AtomicLong(System.nanoTime());
  private @Nullable TempSpace space;
  private int decoders;

  /** The memory that the open decoders may take together, and their lease of it. */
  private long window;

  private Ledger.@Nullable Lease lease;
  private @Nullable SourceReader pipe;

  /** Where in {@link #sources} the last file was found. */
  private int hint;

  /** Work on a reader, which can be done again from its start. */
  public interface Work {
    void run(SourceReader reader) throws IOException, BadRecordException;
  }

  public SourceReaders(List<Source> sources, Limits limits) {
    this(sources, limits, ReaderMemory.among(1, limits));
  }

  public SourceReaders(List<Source> sources, Limits limits, ReaderMemory shared) {
    this.shared = shared;
    this.window = shared.firstWindow();
    this.sources = sources;
    this.limits = limits;
    long compressed = sources.stream().filter(Source::isDecoded).count();
    this.decoders =
        Budget.clamp(
            Math.min(compressed, limits.threads()),
            1,
            (int) Math.max(1, window / (ReaderMemory.LEAST_WINDOW + limits.ringBytes())));
  }

  /** Lets the files that are ahead of their turn use temporary files. */
  public void spillIn(TempSpace temporary) {
    space = temporary;
  }

  /** The one permit to hold a record that is far longer than a chunk. */
  public Semaphore hugeRecords() {
    return shared.hugeRecords();
  }

  public List<Source> sources() {
    return sources;
  }

  /**
   * Does some work on a source, at this offset in its text, to fill a chunk. A pipe ignores the
   * offset, and goes on from where it is.
   *
   * @param letGo frees the memory that the work holds, before it is tried again
   */
  public void read(Source source, long offset, Runnable letGo, Work work)
      throws IOException, BadRecordException {
    try {
      work.run(source.isPipe() ? pipe(source) : file(source, offset));
    } catch (UrlOnceException e) {
      boolean hadAll = source.isPipe() || (decoders == 1 && window == limits.windowBytes());
      if (hadAll || !(e.getCause() instanceof WindowException)) {
        throw e;
      }
      // The file needs more than its share. It lets go of all that it holds, and waits for more.
      close();
      letGo.run();
      window = Math.min(4 * window, limits.windowBytes());
      decoders = Math.max(1, decoders / 4);
      read(source, offset, letGo, work);
    }
  }

  public SourceReader pipe(Source source) throws IOException {
    if (pipe == null || !pipe.source().equals(source)) {
      close();
      pipe =
          new SourceReader(
              source,
              limits.windowBytes(),
              0,
              text -> new ReadAhead(text, limits.queueBytes(), true, limits.patience()));
    }
    return pipe;
  }

  @Override
  public void close() throws IOException {
    List<@Nullable SourceReader> open = new ArrayList<>(files);
    open.add(pipe);
    files.clear();
    pipe = null;
    Ledger.Lease held = lease;
    lease = null;
    try (held) {
      IOUtils.close(open.toArray(new SourceReader[0]));
    }
  }

  private SourceReader file(Source source, long offset) throws IOException {
    if (pipe != null && pipe.ended()) {
      close();
    }
    while (!files.isEmpty()
        && !(files.getFirst().source().equals(source) && files.getFirst().offset() <= offset)) {
      files.removeFirst().close();
    }
    if (files.isEmpty() || files.getFirst().offset() == 0) {
      openFrom(source);
    }
    files.getFirst().skipTo(offset);
    return files.getFirst();
  }

  private void openFrom(Source source) throws InterruptedIOException {
    lease = lease != null ? lease : shared.windows().await(window);
    if (decoders == 1 || !isWorthAThread(source)) {
      if (files.isEmpty()) {
        boolean beside = isWorthAThread(source) && limits.threads() > 1;
        files.add(
            new SourceReader(
                source,
                window,
                limits.threads(),
                text -> beside ? new ReadAhead(text, limits.ringBytes(), false, 0) : text));
      }
      return;
    }
    while (!sources.get(hint).equals(source)) {
      hint = (hint + 1) % sources.size();
    }
    for (int next = hint + files.size();
        files.size() < decoders
            && next < sources.size()
            && !sources.get(next).isPipe()
            && isWorthAThread(sources.get(next));
        next++) {
      files.add(openBeside(sources.get(next)));
    }
  }

  /** Opens one of several files, with its share of the memory and of the threads. */
  private SourceReader openBeside(Source source) {
    long share = window / decoders;
    int ring = Budget.clamp(share - USUAL_WINDOW, limits.ringBytes(), LARGEST_RING);
    return new SourceReader(
        source,
        Math.min(USUAL_WINDOW, share - ring),
        Math.max(1, limits.threads() / decoders),
        text -> new ReadAhead(withDisk(text, SPILL_PER_FILE_BYTE * source.size()), ring, false, 0));
  }

  /**
   * The temporary files together take at most half of the disk's free space. With two decoders or
   * fewer there is no temporary file, since two cores are kept busy without one.
   */
  private PausingStream withDisk(PausingStream text, long mostBytes) {
    return space != null && decoders > 2 && space.hasRoomFor(2 * mostBytes * decoders)
        ? new DiskReadAhead(text, space.newFile(), mostBytes, lastWait)
        : text;
  }

  /** A small file is decoded before a thread would have started. */
  private boolean isWorthAThread(Source source) {
    return source.isDecoded() && source.size() > limits.chunkBytes() / SMALL_FILES_PER_CHUNK;
  }
}
