package org.urlonce.read;

import java.io.IOException;

/** One thread's work in a pass over the chunks. */
public interface ChunkVisitor {
  void visit(Chunk chunk) throws IOException;

  /** Whether it knows the records of a replayed chunk, which then comes to it unsplit. */
  default boolean splits() {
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
      public boolean splits() {
        return first.splits();
      }

      @Override
      public void finish() throws IOException {
        first.finish();
        next.finish();
      }
    };
  }
}
