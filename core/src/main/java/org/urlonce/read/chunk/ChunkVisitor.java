package org.urlonce.read.chunk;

import java.io.IOException;

/** One thread's work in a pass over the chunks. */
public interface ChunkVisitor {
  void visit(Chunk chunk) throws IOException;

  /** Gives a replayed chunk its records if it knows them, which spares the reader a split. */
  default boolean split(Chunk chunk) throws IOException {
    return false;
  }

  /** Called after this thread's last chunk. */
  default void finish() throws IOException {}

  /** A visitor that does this one's work, and then that of another. */
  default ChunkVisitor then(ChunkVisitor next) {
    ChunkVisitor first = this;
    return new ChunkVisitor() {
      @Override
      public void visit(Chunk chunk) throws IOException {
        first.visit(chunk);
        next.visit(chunk);
      }

      @Override
      public boolean split(Chunk chunk) throws IOException {
        return first.split(chunk) || next.split(chunk);
      }

      @Override
      public void finish() throws IOException {
        first.finish();
        next.finish();
      }
    };
  }
}
