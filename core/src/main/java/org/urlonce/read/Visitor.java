package org.urlonce.read;

import java.io.IOException;

/** One thread's work in a pass over the chunks. */
public interface Visitor {
  /** Called for each chunk before {@link #visit}, by one thread at a time and in input order. */
  default void claim(Chunk chunk) throws IOException {}

  void visit(Chunk chunk) throws IOException;

  /** Called after this thread's last chunk. */
  default void finish() throws IOException {}

  /** A visitor that does the work of one and then of the other. */
  static Visitor both(Visitor first, Visitor second) {
    return new Visitor() {
      @Override
      public void claim(Chunk chunk) throws IOException {
        first.claim(chunk);
        second.claim(chunk);
      }

      @Override
      public void visit(Chunk chunk) throws IOException {
        first.visit(chunk);
        second.visit(chunk);
      }

      @Override
      public void finish() throws IOException {
        first.finish();
        second.finish();
      }
    };
  }
}
