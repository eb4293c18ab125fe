package org.urlonce.read.chunk;

import java.io.IOException;
import java.util.BitSet;
import org.urlonce.bytes.Checksum;
import org.urlonce.format.BadRecordException;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Source;
import org.urlonce.read.unpack.SourceReaders;

/**
 * Describes a chunk in its first read, and rebuilds the very same chunk from that description in a
 * later read.
 */
final class Reloader {
  private final SourceReaders readers;

  Reloader(SourceReaders readers) {
    this.readers = readers;
  }

  /**
   * Describes a chunk that has just been read. If its source is a stored one, such as a pipe, its
   * bytes are stored too.
   */
  static ChunkIndex.Entry describe(Chunk chunk, ChunkIndex.Store store) throws IOException {
    BitSet filtered = (BitSet) chunk.filtered().clone();
    return chunk.source().isStored()
        ? store.write(chunk.source(), ChunkIndex.Kind.TEXT, filtered, chunk.bytes())
        : new ChunkIndex.Entry(
            new ChunkIndex.Origin(chunk.source(), ChunkIndex.Kind.TEXT, null),
            chunk.offset(),
            chunk.bytes().length(),
            checksum(chunk),
            filtered);
  }

  /**
   * Fills a chunk if its file can only be read from its start. One thread at a time may call this.
   */
  void decode(ChunkIndex.Entry entry, Chunk chunk) throws IOException, BadRecordException {
    Source source = entry.origin().source();
    if (entry.origin().store() == null && source.seekable() == null) {
      readers.read(
          source,
          entry.offset(),
          chunk::release,
          reader -> {
            chunk.start(source, source.layout(), entry.offset());
            chunk.reserve(entry.length());
            reader.fill(chunk.bytes(), entry.length());
          });
    }
  }

  /**
   * Fills a chunk that {@link #decode} does not fill, and fails if the bytes are not those that
   * were noted.
   */
  void load(ChunkIndex.Entry entry, RangeReader ranges, Chunk chunk) throws IOException {
    Source source = entry.origin().source();
    Segment store = entry.origin().store();
    FileSource file = source.seekable();
    if (store != null) {
      chunk.start(source, entry.origin().layout(), 0);
      chunk.reserve(entry.length());
      store.file.frameAt(entry.offset()).copyPayload(chunk.bytes().array(), 0);
      chunk.bytes().setLength(entry.length());
    } else if (file != null) {
      ranges.load(file, entry.offset(), entry.offset() + entry.length(), chunk);
    }
    chunk.noteFiltered(entry.filtered());
    if (store == null
        && (chunk.bytes().length() != entry.length() || checksum(chunk) != entry.checksum())) {
      throw source.changed();
    }
  }

  /** Finds the records that passed the filter. */
  static void split(ChunkIndex.Entry entry, Chunk chunk, boolean withKeys) throws IOException {
    try {
      chunk.split();
      if (!entry.filtered().isEmpty()) {
        chunk.records().remove(entry.filtered());
      }
      if (withKeys) {
        chunk.findKeys(null);
      }
    } catch (BadRecordException e) {
      throw chunk.source().changed();
    }
  }

  private static int checksum(Chunk chunk) {
    return Checksum.of(chunk.bytes().array(), 0, chunk.bytes().length());
  }
}
