package org.urlonce.read;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.work.Budget;

/** Opens and closes the sources of a run, and starts on the next archives early. */
public final class SourceReaders implements Closeable {
  /** What a gzip or bzip2 decoder needs at most. The others say only once they are running. */
  private static final int SMALL_DECODER = 6 << 20;

  private static final int MOST_DECODERS = 8;

  private final List<Source> sources;
  private final Limits limits;
  private final Deque<SourceReader> files = new ArrayDeque<>();
  private @Nullable SourceReader pipe;

  /** Where in {@link #sources} the last file was found. */
  private int hint;

  public SourceReaders(List<Source> sources, Limits limits) {
    this.sources = sources;
    this.limits = limits;
  }

  /** If the first source is a pipe, waits for its first bytes, which tell how it is packed. */
  public void peek() throws IOException {
    if (!sources.isEmpty() && sources.get(0).isPipe()) {
      at(sources.get(0), 0).awaitMore();
    }
  }

  List<Source> sources() {
    return sources;
  }

  /** The feed of a source, at this offset in its text. A pipe is where it is. */
  SourceReader at(Source source, long offset) throws IOException {
    if (source.isPipe()) {
      if (pipe == null || !pipe.source().equals(source)) {
        close();
        pipe = new SourceReader(source, limits.windowBytes(), limits.ringBytes());
      }
      return pipe;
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

  @Override
  public void close() throws IOException {
    List<@Nullable SourceReader> open = new ArrayList<>(files);
    open.add(pipe);
    files.clear();
    pipe = null;
    IOUtils.close(open.toArray(new SourceReader[0]));
  }

  private void openFrom(Source source) {
    if (!hasSmallDecoder(source)) {
      if (files.isEmpty()) {
        boolean beside = source.compression() != Compression.NONE && limits.threads() > 1;
        files.add(new SourceReader(source, limits.windowBytes(), beside ? limits.ringBytes() : 0));
      }
      return;
    }
    while (!sources.get(hint).equals(source)) {
      hint = (hint + 1) % sources.size();
    }
    int decoders =
        Budget.clamp(
            limits.windowBytes() / (2 * SMALL_DECODER),
            1,
            Math.min(limits.threads(), MOST_DECODERS));
    for (int next = hint + files.size();
        files.size() < decoders && next < sources.size() && hasSmallDecoder(sources.get(next));
        next++) {
      // A ring of eight times the archive's size holds all of most.
      long room =
          Math.min(limits.windowBytes() / decoders - SMALL_DECODER, 8 * sources.get(next).size());
      int ring = Budget.clamp(room, 1024, sources.size() > 1 ? 1 << 28 : limits.ringBytes());
      files.add(new SourceReader(sources.get(next), limits.windowBytes(), ring));
    }
  }

  private boolean hasSmallDecoder(Source source) {
    Compression compression = source.compression();
    return limits.threads() > 1
        && !source.isPipe()
        && (compression == Compression.GZIP || compression == Compression.BZIP2);
  }
}
