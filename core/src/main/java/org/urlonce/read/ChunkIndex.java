package org.urlonce.read;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.TempSpace;

/**
 * Notes the chunks of the first read, so that later reads give the very same ones.
 *
 * <p>A frame's tag is its source's index, doubled. If the lowest bit is set too, the payload is the
 * chunk itself, as a pipe needs. Otherwise it is the chunk's offset, length and checksum.
 */
final class ChunkIndex {
  private static final int READ_AHEAD = 512;

  private final TempSpace space;
  private final SourceReaders feeds;
  private final List<Source> sources = new ArrayList<>();
  private final Bytes note = new Bytes();
  private final Slice slice = new Slice();

  /** Lists come before the inputs, and outlive each batch of them. */
  private final Part lists;

  private Part inputs;

  private static final class Part {
    final SpillFile tape;
    int chunks;
    long bytes;

    Part(SpillFile tape) {
      this.tape = tape;
    }
  }

  ChunkIndex(TempSpace space, SourceReaders feeds) {
    this.space = space;
    this.feeds = feeds;
    lists = new Part(space.newTape());
    inputs = new Part(space.newTape());
  }

  int listChunks() {
    return lists.chunks;
  }

  long bytes() {
    return lists.bytes + inputs.bytes;
  }

  /** Notes a chunk that was just cut. */
  void add(Chunk chunk) throws IOException {
    Bytes bytes = chunk.bytes();
    if (chunk.source().isPipe()) {
      addWhole(chunk.source(), slice.set(bytes));
      slice.clear();
    } else {
      note.clear()
          .addVarLong(chunk.offset())
          .addVarLong(bytes.length())
          .addVarLong(checksum(bytes));
      part(chunk.source(), bytes.length()).append(tag(chunk.source()), note);
    }
  }

  /** Keeps the bytes of a chunk. */
  void addWhole(Source source, Slice... bytes) throws IOException {
    part(source, Arrays.stream(bytes).mapToInt(Slice::length).sum())
        .append(tag(source) | 1, note.clear(), bytes);
  }

  void forgetInputs() throws IOException {
    inputs.tape.close();
    inputs = new Part(space.newTape());
  }

  /** Starts at the first of the chunks that are noted by now. */
  Replay replay() {
    return new Replay();
  }

  private SpillFile part(Source source, int bytes) {
    Part part = source.isMain() ? inputs : lists;
    part.chunks++;
    part.bytes += bytes;
    return part.tape;
  }

  private long tag(Source source) {
    if (sources.isEmpty() || !sources.get(sources.size() - 1).equals(source)) {
      sources.add(source);
    }
    return (sources.size() - 1L) << 1;
  }

  private static long checksum(Bytes bytes) {
    return Integer.toUnsignedLong(Checksum.of(bytes.array(), 0, bytes.length()));
  }

  /** One more read of the chunks. */
  final class Replay {
    private final Deque<FrameReader> parts = new ArrayDeque<>();
    private long bytesDone;

    private Replay() {
      for (Part part : List.of(lists, inputs)) {
        parts.add(part.tape.read(0, part.tape.length(), READ_AHEAD));
      }
    }

    long bytesDone() {
      return bytesDone;
    }

    /** Moves to the next chunk, and reads it unless {@code into} is null. */
    boolean next(@Nullable Chunk into) throws IOException {
      while (!parts.isEmpty() && !parts.getFirst().next()) {
        parts.removeFirst();
      }
      if (parts.isEmpty()) {
        return false;
      }
      FrameReader frame = parts.getFirst();
      Source source = sources.get((int) (frame.tag() >> 1));
      bytesDone +=
          (frame.tag() & 1) == 1 ? readWhole(frame, source, into) : readAgain(frame, source, into);
      return true;
    }

    private int readWhole(FrameReader frame, Source source, @Nullable Chunk into)
        throws IOException {
      if (into != null) {
        into.start(source, 0);
        into.reserve(frame.length());
        frame.copyPayload(into.bytes().array(), 0);
        into.bytes().setLength(frame.length());
      }
      return frame.length();
    }

    private int readAgain(FrameReader frame, Source source, @Nullable Chunk into)
        throws IOException {
      long offset = frame.payload(slice, note).takeVarLong();
      int length = slice.takeVarInt();
      if (into != null) {
        into.start(source, offset);
        into.reserve(length);
        feeds.at(source, offset).fill(into.bytes(), length);
        if (into.bytes().length() != length || checksum(into.bytes()) != slice.takeVarLong()) {
          throw source.changed();
        }
      }
      return length;
    }
  }
}
