package org.urlonce.read;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Excerpt;
import org.urlonce.format.Layout;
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

  private final TempSpace space;
  private final List<Origin> origins = new ArrayList<>();
  private final Map<Origin, Integer> originNumbers = new HashMap<>();
  private final Bytes note = new Bytes();

  /** Lists come before the inputs, and outlive each batch of them. */
  private final Part lists;

  private Part inputs;

  /** Where each stretch of list chunks with the same marks starts, and those marks. */
  private int[] markStarts = {};

  private long[] marks = {};
  private int stretches;

  /** What a chunk's bytes hold. */
  public enum Kind {
    /** A part of the source's text. */
    TEXT,
    /** Some of its records, as an {@link Excerpt}. */
    RECORDS,
    /** Finished keys, as an {@link Excerpt}. */
    KEYS
  }

  /** Where chunks come from, and the file in which they are stored if they are. */
  record Origin(Source source, Kind kind, @Nullable SpillFile store) {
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
          : kind == Kind.KEYS ? Excerpt.KEYS : new Excerpt(source.layout());
    }
  }

  /**
   * One chunk. The offset is in its source or its store. A stored chunk needs no checksum here. The
   * records that the filter took out are noted, so that it runs only once.
   */
  record Entry(Origin origin, long offset, int length, int checksum, BitSet filtered) {}

  private static final class Part {
    final Closer files = new Closer();
    final SpillFile notes;
    int chunks;
    long bytes;

    Part(TempSpace space) {
      notes = files.add(space.newFile());
    }
  }

  public ChunkIndex(TempSpace space) {
    this.space = space;
    lists = new Part(space);
    inputs = new Part(space);
  }

  public int size() {
    return lists.chunks + inputs.chunks;
  }

  public int listChunks() {
    return lists.chunks;
  }

  /** The marks of the source that a chunk is from. */
  public long marksOf(int chunk) {
    if (chunk >= lists.chunks) {
      return Source.MAIN;
    }
    int found = Arrays.binarySearch(markStarts, 0, stretches, chunk);
    return marks[found >= 0 ? found : -found - 2];
  }

  /** Forgets the inputs' chunks, at the end of a batch. */
  public void forgetInputs() throws IOException {
    inputs.files.close();
    inputs = new Part(space);
    origins.subList(listOrigins(), origins.size()).clear();
    originNumbers.keySet().retainAll(new HashSet<>(origins));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(lists.files, inputs.files);
  }

  long bytes() {
    return lists.bytes + inputs.bytes;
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
      markStarts[stretches++] = lists.chunks;
    }
    if (originNumbers.putIfAbsent(entry.origin(), origins.size()) == null) {
      origins.add(entry.origin());
    }
    Part part = partOf(source);
    part.chunks++;
    part.bytes += entry.length();
    note.clear()
        .addVarLong(entry.offset())
        .addVarLong(entry.length())
        .addVarLong(Integer.toUnsignedLong(entry.checksum()))
        .add(entry.filtered().toByteArray());
    part.notes.append(requireNonNull(originNumbers.get(entry.origin())), note);
  }

  /** Starts at the first of the chunks that are noted by now. */
  Cursor cursor() {
    return new Cursor();
  }

  private int listOrigins() {
    return (int) origins.stream().takeWhile(origin -> !origin.source().isMain()).count();
  }

  private Part partOf(Source source) {
    return source.isMain() ? inputs : lists;
  }

  /** One thread's way to store chunks. */
  public final class Store {
    private final long memory;
    private final Map<Part, SpillFile> files = new HashMap<>();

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
      SpillFile file =
          files.computeIfAbsent(partOf(source), part -> part.files.add(space.newFile(memory)));
      long offset = file.length();
      return new Entry(
          new Origin(source, kind, file), offset, file.append(0, head, rest), 0, filtered);
    }
  }

  /** Goes through the chunks in order. */
  final class Cursor {
    private final Deque<FrameReader> parts = new ArrayDeque<>();
    private final Slice fields = new Slice();

    private Cursor() {
      for (Part part : List.of(lists, inputs)) {
        parts.add(part.notes.read(0, part.notes.length(), READ_AHEAD));
      }
    }

    @Nullable Entry next() throws IOException {
      while (!parts.isEmpty() && !parts.getFirst().next()) {
        parts.removeFirst();
      }
      if (parts.isEmpty()) {
        return null;
      }
      parts.getFirst().payload(fields, new Bytes());
      return new Entry(
          origins.get((int) parts.getFirst().tag()),
          fields.takeVarLong(),
          fields.takeVarInt(),
          (int) fields.takeVarLong(),
          BitSet.valueOf(fields.toArray()));
    }
  }
}
