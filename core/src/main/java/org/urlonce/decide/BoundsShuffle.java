package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.spill.PagePool;

/**
 * Takes the bounds of each chunk's records to the next read, which then need not look for them.
 * Without this, the reference job takes 8% longer, and 1 GB of it 4%.
 */
final class BoundsShuffle implements Closeable {
  private final ChunkShuffle shuffle;

  /** A shuffle for about this many chunks. */
  BoundsShuffle(PagePool pool, long chunks, int threads) {
    this.shuffle = new ChunkShuffle(pool, chunks, threads);
  }

  ChunkVisitor sender() {
    ChunkShuffle.Port port = shuffle.new Port();
    Bytes bounds = new Bytes();
    return new ChunkVisitor() {
      @Override
      public void visit(Chunk chunk) throws IOException {
        port.post(chunk.position(0), 0, new Slice().set(chunk.writeBounds(bounds.clear())));
      }

      @Override
      public void finish() {
        port.finish();
      }
    };
  }

  ChunkVisitor receiver() {
    ChunkShuffle.Port port = shuffle.new Port();
    return new ChunkVisitor() {
      @Override
      public boolean split(Chunk chunk) throws IOException {
        port.enter(chunk);
        port.receive(
            chunk,
            message -> {
              Slice body = ChunkShuffle.takeBody(message);
              body.takeVarLong();
              chunk.splitAt(body);
            });
        return true;
      }

      @Override
      public void visit(Chunk chunk) {}
    };
  }

  @Override
  public void close() throws IOException {
    shuffle.close();
  }
}
