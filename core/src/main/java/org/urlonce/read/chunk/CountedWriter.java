package org.urlonce.read.chunk;

import java.io.IOException;
import java.io.InputStream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.work.Workers;

/**
 * Gathers keys or records that a method holds in memory into chunks of a {@link
 * org.urlonce.format.CountedLayout}.
 */
public final class CountedWriter {
  private final ChunkIndex.Store store;
  private final Source source;
  private final ChunkIndex.Kind kind;
  private final int chunkBytes;
  private final Bytes chunk = new Bytes();
  private final Bytes state = new Bytes();

  private CountedWriter(
      ChunkIndex.Store store, Source source, ChunkIndex.Kind kind, Limits limits) {
    this.store = store;
    this.source = source;
    this.kind = kind;
    this.chunkBytes = limits.chunkBytes();
  }

  /** A writer of bare keys. They come before all inputs, and never go to the output. */
  public static CountedWriter ofEarlierKeys(ChunkIndex.Store store, Limits limits) {
    return new CountedWriter(store, new EarlierKeys(), ChunkIndex.Kind.KEYS, limits);
  }

  /** A writer of keys that stand for an input's records, in a job that prints only keys. */
  public static CountedWriter ofKeys(ChunkIndex.Store store, Source input, Limits limits) {
    return new CountedWriter(store, input, ChunkIndex.Kind.KEYS, limits);
  }

  /**
   * A writer of one input's records. The input gets a chunk even if it has no record, since it may
   * have an output of its own.
   */
  public static CountedWriter ofRecords(ChunkIndex.Store store, Source input, Limits limits)
      throws IOException {
    store.add(input, ChunkIndex.Kind.RECORDS, new Bytes());
    return new CountedWriter(store, input, ChunkIndex.Kind.RECORDS, limits);
  }

  /**
   * Adds a key or a record, with what is known of the key.
   *
   * @param lineEnd how many of its last bytes are a line end
   */
  public void add(Slice text, int lineEnd, long count, long marks) throws IOException {
    state.clear().add(0).addVarLong(count).addVarLong(marks);
    int size = Long.BYTES + text.length() + state.length();
    if (chunk.length() + size > chunkBytes) {
      flush();
    }
    chunk.addVarLong(text.length() - lineEnd).addVarLong(lineEnd + state.length());
    if (size > chunkBytes) {
      store.add(source, kind, chunk, text, new Slice().set(state));
      chunk.clear();
    } else {
      chunk.add(text).add(state);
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

  /**
   * The list of the keys that an earlier method has met. It exists only as stored chunks, whose
   * keys have marks of their own.
   */
  private static final class EarlierKeys extends Source {
    EarlierKeys() {
      super(~MAIN);
    }

    @Override
    public String name() {
      return "earlier keys";
    }

    @Override
    public long size() {
      return 0;
    }

    @Override
    public InputStream open() {
      throw new UnsupportedOperationException("its chunks are stored");
    }
  }
}
