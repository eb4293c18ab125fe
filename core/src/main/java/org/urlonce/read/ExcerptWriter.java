package org.urlonce.read;

import java.io.IOException;
import java.io.InputStream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.format.Excerpt;
import org.urlonce.work.Workers;

/** Gathers keys or records that a method holds in memory into chunks, which a later pass reads. */
public final class ExcerptWriter {
  private final ChunkIndex.Store store;
  private final Source source;
  private final ChunkIndex.Kind kind;
  private final int chunkBytes;
  private final Bytes chunk = new Bytes();

  /** Writes chunks that count as coming from this source. */
  public ExcerptWriter(ChunkIndex.Store store, Source source, ChunkIndex.Kind kind, Limits limits) {
    this.store = store;
    this.source = source;
    this.kind = kind;
    this.chunkBytes = limits.chunkBytes();
  }

  /** Writes keys as a list that has these marks. */
  public static ExcerptWriter ofList(ChunkIndex.Store store, long marks, Limits limits) {
    return new ExcerptWriter(
        store,
        new PipeSource(new Disk(), "earlier keys", InputStream::nullInputStream, marks),
        ChunkIndex.Kind.KEYS,
        limits);
  }

  /** Adds a key, or a record that {@link Excerpt#addRecord} has framed. */
  public void add(Slice item) throws IOException {
    int size = item.length() + Long.BYTES;
    if (chunk.length() + size > chunkBytes) {
      flush();
    }
    if (kind == ChunkIndex.Kind.KEYS) {
      Excerpt.addFrame(item, chunk);
    }
    if (size > chunkBytes) {
      store.add(source, kind, chunk, item);
      chunk.clear();
    } else {
      chunk.add(item);
    }
  }

  /** Writes what is still held. */
  public void flush() throws IOException {
    Workers.checkInterrupt();
    if (chunk.length() > 0) {
      store.add(source, kind, chunk);
      chunk.clear();
    }
  }
}
