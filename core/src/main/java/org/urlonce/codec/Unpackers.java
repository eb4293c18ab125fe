package org.urlonce.codec;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Background;

/**
 * Unpacks the pieces of one file side by side, and gives them in order. The calling thread cuts the
 * pieces. Each one that is cut ahead of its turn is unpacked on a thread of its own.
 *
 * @param <P> a piece, whose buffers serve again for a later piece
 */
public final class Unpackers<P extends Unpackers.Piece> implements Closeable {
  private final Supplier<P> maker;
  private final Deque<Task> ahead = new ArrayDeque<>();
  private final Deque<P> spare = new ArrayDeque<>();
  private @Nullable P current;
  private int atOnce;
  private boolean hasEnded;

  /** A part of a file that can be unpacked by itself. */
  public interface Piece {
    /** Becomes the file's next piece, or returns false if there is none. */
    boolean cut() throws IOException;

    boolean isWorthAThread();

    void unpack() throws IOException;

    /** Says that its buffers are not needed for now. */
    default void release() {}
  }

  /** Holds up to {@code atOnce} pieces, the current one included. With 1 it starts no thread. */
  public Unpackers(Supplier<P> maker, int atOnce) {
    this.maker = maker;
    this.atOnce = atOnce;
  }

  /** Gives the next piece, unpacked and valid until the next call, or null at the end. */
  public @Nullable P next() throws IOException {
    if (current != null) {
      spare.push(current);
      current = null;
    }
    while (!hasEnded && ahead.size() < atOnce) {
      P piece = spare.isEmpty() ? maker.get() : spare.pop();
      hasEnded = !piece.cut();
      if (hasEnded) {
        spare.push(piece);
      } else {
        ahead.add(new Task(piece, !ahead.isEmpty() && piece.isWorthAThread()));
      }
    }
    Task task = ahead.poll();
    current = task == null ? null : task.finish();
    return current;
  }

  /** Sets how many pieces it holds from now on. */
  public void holdUpTo(int pieces) {
    atOnce = pieces;
  }

  /**
   * Drops the pieces that are cut ahead, and gives each to a handler, the last one first. Cutting
   * then starts again.
   */
  public void takeBack(IOConsumer<P> handler) throws IOException {
    for (Task task; (task = ahead.pollLast()) != null; spare.push(task.piece)) {
      task.await();
      handler.accept(task.piece);
    }
    hasEnded = false;
  }

  /** Whether no piece is cut ahead. */
  public boolean isEmpty() {
    return ahead.isEmpty();
  }

  /** A piece takes milliseconds, so its thread is waited for even after a cancellation. */
  @Override
  public void close() {
    for (Task task; (task = ahead.poll()) != null; ) {
      if (task.thread != null) {
        task.thread.join(() -> {});
      }
    }
    spare.forEach(Piece::release);
  }

  private final class Task {
    final P piece;
    final @Nullable Background thread;

    Task(P piece, boolean beside) {
      this.piece = piece;
      this.thread = beside ? Background.start("unpacker", piece::unpack) : null;
    }

    P finish() throws IOException {
      if (thread == null) {
        piece.unpack();
      }
      await();
      return piece;
    }

    void await() throws IOException {
      if (thread != null) {
        thread.await();
      }
    }
  }
}
