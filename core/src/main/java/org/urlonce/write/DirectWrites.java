package org.urlonce.write;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Turnstile;

/**
 * Writes text through buffers outside the heap. The JDK would copy an array to such a buffer
 * anyway, but during the turn. And with its text copied, a thread need not wait for that turn.
 */
final class DirectWrites {
  private static final int LARGEST_BUFFER = 640 << 10;

  /** Enough to keep one thread writing while the others work. */
  private static final int MOST_LEFT = 3;

  private final int bufferBytes;
  private final Semaphore mayLeave = new Semaphore(MOST_LEFT);

  /** Only a full collection frees a direct buffer, so each serves again and again. */
  private final Deque<ByteBuffer> spare = new ConcurrentLinkedDeque<>();

  DirectWrites(int bufferBytes) {
    this.bufferBytes = Math.min(bufferBytes, LARGEST_BUFFER);
  }

  /** The most that the writes which are left may hold, beyond a buffer for each thread. */
  static long memory(int bufferBytes) {
    return (long) MOST_LEFT * Math.min(bufferBytes, LARGEST_BUFFER);
  }

  boolean fits(Slice text) {
    return text.length() <= bufferBytes;
  }

  /** Has a copy of some text written in a ticket's turn, which may be after this returns. */
  void write(Slice text, Turnstile order, long ticket, IOConsumer<ByteBuffer> file)
      throws IOException {
    ByteBuffer copy =
        requireNonNullElseGet(spare.poll(), () -> ByteBuffer.allocateDirect(bufferBytes));
    copy.clear().put(text.array, text.from, text.length()).flip();
    if (mayLeave.tryAcquire()) {
      order.inTurnOrLater(
          ticket,
          () -> {
            writeAndFree(copy, file);
            mayLeave.release();
          });
    } else {
      order.inTurn(ticket, () -> writeAndFree(copy, file));
    }
  }

  private void writeAndFree(ByteBuffer copy, IOConsumer<ByteBuffer> file) throws IOException {
    file.accept(copy);
    spare.push(copy);
  }
}
