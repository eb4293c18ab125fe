package org.urlonce.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Table;

/** Reads the head of each source, and sees to it that the inputs' headers agree. */
public final class Catalog {
  private static final int FIRST_READ = 4 << 10;

  private final Parsing parsing;
  private final boolean needsUrl;
  private final Limits limits;

  private @Nullable Layout previous;
  private volatile @Nullable Table firstTable;
  private String firstTableName = "";
  private long blanks;

  /** The lines above the first record, for the sources that have any and are being read. */
  private final Map<Source, Integer> lines = new ConcurrentHashMap<>();

  public Catalog(Job job, Limits limits) {
    this.parsing = job.parsing();
    this.needsUrl = parsing.rules().normalize() || job.selection().looksElsewhere();
    this.limits = limits;
  }

  /** The first input that has a header or rows, if it is a table. */
  public @Nullable Table table() {
    return firstTable;
  }

  /**
   * Fails now if the head of a file would fail later. The file's own first read still begins with
   * its head.
   */
  public void check(Source source) throws IOException {
    try (SourceReader feed = new SourceReader(source, limits.windowBytes(), 0)) {
      checkJoins(source, parse(feed).layout());
    }
  }

  /** Gives a source its layout, and reads no more of it. */
  public void read(Source source) throws IOException {
    try (SourceReader feed = new SourceReader(source, limits.windowBytes(), 0)) {
      read(feed);
    }
  }

  /** Gives a feed's source its layout, and moves the feed to the first record. */
  void read(SourceReader feed) throws IOException {
    if (!feed.source().hasLayout()) {
      accept(feed.source(), parse(feed));
    }
  }

  private Head parse(SourceReader feed) throws IOException {
    Source source = feed.source();
    Bytes bytes = new Bytes();
    Lookahead input = lookahead(feed, bytes);
    try {
      // A table needs to know of a mark, which the first read finds.
      if (source.format().isTable()) {
        input.more();
      }
      Head head =
          Head.read(source.name(), source.format(), parsing, feed.text().marked(), needsUrl, input);
      feed.unread(bytes, head.length());
      feed.endHead();
      return head;
    } catch (BadRecordException e) {
      throw e.in(source.name(), 0, bytes.array());
    }
  }

  /** The blank lines above the inputs' headers. */
  long blanks() {
    return blanks;
  }

  /** The lines above a source's first record. Can be asked once. */
  int takeLines(Source source) {
    return requireNonNullElse(lines.remove(source), 0);
  }

  private void accept(Source source, Head head) throws UrlOnceException {
    // Thousands of shards share one layout.
    previous = head.layout().equals(previous) ? previous : head.layout();
    source.setLayout(requireNonNull(previous));
    lines.put(source, head.lines());
    blanks += source.isMain() ? head.blanks() : 0;
    checkJoins(source, source.layout());
  }

  private void checkJoins(Source source, Layout layout) throws UrlOnceException {
    if (source.isMain() && layout instanceof Table table && !table.isEmpty()) {
      Table first = firstTable;
      if (first == null) {
        firstTable = table;
        firstTableName = source.name();
      } else if (!table.joins(first)) {
        throw new UrlOnceException(
            firstTableName + " and " + source.name() + " have different headers or separators");
      }
    }
  }

  private Lookahead lookahead(SourceReader feed, Bytes bytes) {
    return new Lookahead() {
      @Override
      public Bytes bytes() {
        return bytes;
      }

      @Override
      public boolean more() throws IOException, BadRecordException {
        int before = bytes.length();
        // Room for a header and a row at the limit.
        long room = limits.recordBytes() + 2L + limits.chunkBytes() - before;
        if (room <= 0) {
          throw Chunker.tooLong(0, "a quote is not closed, or the first lines are", limits);
        }
        int count = (int) Math.min(room, Math.max(FIRST_READ, before / 2));
        bytes.resize(before + count);
        while (bytes.length() == before && !feed.ended()) {
          feed.awaitMore();
          feed.fill(bytes, before + count);
        }
        return bytes.length() > before;
      }
    };
  }
}
