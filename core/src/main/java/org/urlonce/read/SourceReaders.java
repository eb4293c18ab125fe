package org.urlonce.read;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.format.BadRecordException;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;

/**
 * Opens and closes the sources that can only be read from their start. The next few compressed
 * files are decoded at once, each on its own thread and as far ahead as its share of the memory
 * allows.
 */
public final class SourceReaders implements Closeable {
  private static final int USUAL_WINDOW = WindowException.LEAST_WINDOW;

  private static final int SMALL_FILES_PER_CHUNK = 8;
  private static final int LARGEST_RING = 1 << 28;

  private final List<Source> sources;
  private final Limits limits;
  private final Deque<SourceReader> files = new ArrayDeque<>();
  final Shared shared;
  private int decoders;

  /** The memory that the open decoders may take together, and their lease of it. */
  private long window;

  private Ledger.@Nullable Lease lease;
  private @Nullable SourceReader pipe;

  /** Where in {@link #sources} the last file was found. */
  private int hint;

  /** Work on a reader, which can be done again from its start. */
  interface Work {
    void run(SourceReader reader) throws IOException, BadRecordException;
  }

  public SourceReaders(List<Source> sources, Limits limits) {
    this(sources, limits, Shared.among(1, limits));
  }

  SourceReaders(List<Source> sources, Limits limits, Shared shared) {
    this.shared = shared;
    this.window = shared.firstWindow();
    this.sources = sources;
    this.limits = limits;
    long compressed = sources.stream().filter(Source::isDecoded).count();
    this.decoders =
        Budget.clamp(
            Math.min(compressed, limits.threads()),
            1,
            (int) Math.max(1, limits.windowBytes() / (USUAL_WINDOW * 3 / 2)));
  }

  List<Source> sources() {
    return sources;
  }

  /**
   * Does some work on a source, at this offset in its text, to fill a chunk. A pipe is where it is.
   */
  void read(Source source, long offset, Chunk chunk, Work work)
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
      chunk.release();
      window = Math.min(4 * window, limits.windowBytes());
      decoders = 1;
      read(source, offset, chunk, work);
    }
  }

  SourceReader pipe(Source source) throws IOException {
    if (pipe == null || !pipe.source().equals(source)) {
      close();
      pipe =
          new SourceReader(source, limits.windowBytes(), 0, limits.queueBytes(), limits.patience());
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
            new SourceReader(source, window, limits.threads(), beside ? limits.ringBytes() : 0, 0));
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
      long room = limits.windowBytes() / decoders - USUAL_WINDOW;
      files.add(
          new SourceReader(
              sources.get(next),
              USUAL_WINDOW,
              limits.threads(),
              Budget.clamp(room, 1024, LARGEST_RING),
              0));
    }
  }

  /** A small file is decoded before a thread would have started. */
  private boolean isWorthAThread(Source source) {
    return source.isDecoded() && source.size() > limits.chunkBytes() / SMALL_FILES_PER_CHUNK;
  }
}
