package org.urlonce.read.chunk;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.CountedLayout;
import org.urlonce.format.Layout;
import org.urlonce.read.source.Source;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Closer;

/**
 * The chunks that have been read once, so that later passes get the very same ones. A file's chunk
 * is noted by its place and checksum. That of a pipe, and what one method hands to the next, is
 * stored. A chunk's number is its place here.
 */
public final class ChunkIndex implements Closeable {
  private static final int READ_AHEAD = 4 << 10;

  /** The chunks in a first segment. Later ones grow by half each time, so few files are open. */
  private static final int FIRST_SEGMENT = 512;

  private final TempSpace space;
  private final List<Origin> origins = new ArrayList<>();
  private final Map<Origin, Integer> originNumbers = new HashMap<>();
  private final Bytes scratch = new Bytes();

  private final Closer files = new Closer();
  private final SpillFile entries;
  private int chunks;
  private long bytes;

  /** Lists come before the inputs. */
  private int listChunks;

  /** Where each stretch of list chunks with the same marks starts, and those marks. */
  private int[] markStarts = {};

  private long[] marks = {};
  private int stretches;

  /** What a chunk's bytes hold. */
  public enum Kind {
    /** A part of the source's text. */
    TEXT,
    /** Some of its records, as a {@link CountedLayout}. */
    RECORDS,
    /** Finished keys, as a {@link CountedLayout}. */
    KEYS
  }

  /** Where chunks come from, and the file in which they are stored if they are. */
  record Origin(Source source, Kind kind, @Nullable Segment store) {
    // A record's own equals and hashCode take longer to set up than a small job takes to run.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Origin origin
          && source.equals(origin.source)
          && kind == origin.kind
          && Objects.equals(store, origin.store);
    }

    @Override
    public int hashCode() {
      return source.hashCode() + Objects.hashCode(store);
    }

    Layout layout() {
      return kind == Kind.TEXT
          ? source.layout()
          : kind == Kind.KEYS ? CountedLayout.KEYS : new CountedLayout(source.layout());
    }
  }

  /**
   * One chunk. The offset is in its source or its store. A stored chunk needs no checksum here. The
   * records that the filter took out are noted, so that it runs only once.
   */
  record Entry(Origin origin, long offset, int length, int checksum, BitSet filtered) {
    /** Says that the chunk is never read again. */
    void release() throws IOException {
      if (origin.store != null) {
        origin.store.release();
      }
    }
  }

  public ChunkIndex(TempSpace space) {
    this.space = space;
    this.entries = files.add(space.newFile());
  }

  public int size() {
    return chunks;
  }

  public int listChunks() {
    return listChunks;
  }

  /** The marks of the source that a chunk is from. */
  public long marksOf(int chunk) {
    if (chunk >= listChunks) {
      return Source.MAIN;
    }
    int found = Arrays.binarySearch(markStarts, 0, stretches, chunk);
    return marks[found >= 0 ? found : -found - 2];
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  /**
   * An index with some new lists in place of the first chunks of this one. It is closed with this.
   */
  public ChunkIndex replaceFirst(int count, IOConsumer<Store> lists) throws IOException {
    ChunkIndex next = files.add(new ChunkIndex(space));
    lists.accept(next.new Store(0));
    Cursor cursor = cursor();
    for (int number = 0; number < chunks; number++) {
      Entry entry = requireNonNull(cursor.next());
      if (number >= count) {
        next.add(entry);
      }
    }
    return next;
  }

  long bytes() {
    return bytes;
  }

  /** Adds a chunk after those so far. */
  synchronized void add(Entry entry) throws IOException {
    Source source = entry.origin().source();
    if (!source.isMain() && (stretches == 0 || marks[stretches - 1] != source.marks())) {
      if (stretches == marks.length) {
        marks = Arrays.copyOf(marks, 2 * stretches + 4);
        markStarts = Arrays.copyOf(markStarts, marks.length);
      }
      marks[stretches] = source.marks();
      markStarts[stretches++] = listChunks;
    }
    if (originNumbers.putIfAbsent(entry.origin(), origins.size()) == null) {
      origins.add(entry.origin());
    }
    chunks++;
    listChunks += source.isMain() ? 0 : 1;
    bytes += entry.length();
    scratch
        .clear()
        .addVarLong(entry.offset())
        .addVarLong(entry.length())
        .addVarLong(Integer.toUnsignedLong(entry.checksum()))
        .add(entry.filtered().toByteArray());
    entries.append(requireNonNull(originNumbers.get(entry.origin())), scratch);
  }

  /**
   * Adds the entries of all chunks, which must be of one source and not be stored, for {@link
   * #addIndex}.
   */
  public Bytes writeIndex(Bytes out) throws IOException {
    Slice fields = new Slice();
    for (FrameReader frames = entries.read(0, entries.length(), READ_AHEAD); frames.next(); ) {
      out.addSized(frames.payload(fields, new Bytes()));
    }
    return out;
  }

  /** Adds the chunks that another index has noted of the same source. */
  public void addIndex(Source source, Slice written) throws IOException {
    Slice fields = new Slice();
    while (!written.isEmpty()) {
      add(entry(new Origin(source, Kind.TEXT, null), written.takeSized(fields)));
    }
  }

  private static Entry entry(Origin origin, Slice fields) {
    return new Entry(
        origin,
        fields.takeVarLong(),
        fields.takeVarInt(),
        (int) fields.takeVarLong(),
        BitSet.valueOf(fields.toArray()));
  }

  /** Starts at the first of the chunks that are noted by now. */
  Cursor cursor() {
    return new Cursor();
  }

  /** One thread's way to store chunks. */
  public final class Store {
    private final long memory;
    private @Nullable Segment segment;
    private int inEarlierSegments;

    /** A store that may hold so much in memory, beside its share of what all temporary data may. */
    public Store(long memory) {
      this.memory = memory;
    }

    /** Stores a chunk, and adds it after those so far. */
    public void add(Source source, Kind kind, Bytes head, Slice... rest) throws IOException {
      ChunkIndex.this.add(write(source, kind, new BitSet(), head, rest));
    }

    Entry write(Source source, Kind kind, BitSet filtered, Bytes head, Slice... rest)
        throws IOException {
      if (segment != null
          && segment.chunks() >= Math.max(FIRST_SEGMENT, inEarlierSegments / 2)
          && space.takeSpareFile()) {
        inEarlierSegments += segment.chunks();
        segment.file.seal();
        segment = null;
      }
      segment = segment != null ? segment : new Segment(files.add(space.newFile(memory)));
      long offset = segment.file.length();
      return new Entry(
          new Origin(source, kind, segment), offset, segment.append(head, rest), 0, filtered);
    }
  }

  /** Goes through the chunks in order. */
  final class Cursor {
    private final FrameReader frames = entries.read(0, entries.length(), READ_AHEAD);
    private final Slice fields = new Slice();

    private Cursor() {}

    @Nullable Entry next() throws IOException {
      if (!frames.next()) {
        return null;
      }
      return entry(origins.get((int) frames.tag()), frames.payload(fields, new Bytes()));
    }
  }
}
